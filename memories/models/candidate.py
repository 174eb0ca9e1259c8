from django.db import models
from django.db.models import Count, Q

from children.models import Child, Message
from children.models.base import Record
from memories.models.memory import Memory, choices
from memories.vocabulary import CandidateCategory, Category, Doubt, ExtractedType, Refusal, Status

# The facts of a document that seems not to be about the child. The parent is asked once, about the document.
HELD = Q(reason__in=(Doubt.OTHER_CHILD, Doubt.UNRELATED))


class Decision(models.TextChoices):
    WAITING = "waiting"
    PROMOTED = "promoted"
    DUPLICATE = "duplicate"
    REJECTED = "rejected"


class CandidateQuerySet(models.QuerySet["MemoryCandidate"]):
    def waiting(self) -> "CandidateQuerySet":
        return self.filter(decision=Decision.WAITING)

    def held(self) -> "CandidateQuerySet":
        return self.waiting().filter(HELD)

    def asked_singly(self) -> "CandidateQuerySet":
        return self.waiting().exclude(HELD)

    def count_questions(self) -> int:
        questions = Count("pk", filter=~HELD) + Count("origin__document", filter=HELD, distinct=True)
        return int(self.waiting().aggregate(count=questions)["count"])

    def about_or_from(self, child: Child) -> "CandidateQuerySet":
        """The child's own, and those for a sibling that came from the child's conversations."""
        family = Child.objects.filter(family_id=child.family_id)
        return self.filter(Q(child=child) | Q(origin__child=child), child__in=family)

    def decide(self, decision: Decision, *, reason: str = "", memory: Memory | None = None) -> int:
        """Record the decision, and drop the text."""
        return self.update(decision=decision, reason=reason, memory=memory, fact="", quote="")


class MemoryCandidate(Record):
    """One piece of an extractor's output, and what was decided about it. It holds text only while it waits."""

    child = models.ForeignKey(Child, models.CASCADE, related_name="candidates")
    origin = models.ForeignKey(Message, models.CASCADE, related_name="candidates")
    category = models.CharField(max_length=12, choices=choices(CandidateCategory))
    decision = models.CharField(max_length=9, choices=Decision)
    reason = models.CharField(max_length=20, choices=choices(Doubt) + choices(Refusal), blank=True)
    memory = models.ForeignKey(Memory, models.SET_NULL, null=True, blank=True, related_name="+")

    fact = models.CharField(max_length=200, blank=True)
    quote = models.TextField(blank=True)
    memory_category = models.CharField(max_length=12, choices=choices(Category), blank=True)
    status = models.CharField(max_length=7, choices=choices(Status), blank=True)
    confidence = models.FloatField(null=True, blank=True)
    extracted_type = models.CharField(max_length=12, choices=choices(ExtractedType), blank=True)

    objects = CandidateQuerySet.as_manager()

    class Meta:
        verbose_name = "candidate"
        constraints = (
            models.CheckConstraint(
                name="candidate_text_only_while_waiting",
                condition=Q(decision=Decision.WAITING) | Q(fact="", quote=""),
            ),
        )
        indexes = (
            models.Index(name="candidate_newest", fields=("created_at", "id", "decision", "reason", "category")),
            models.Index(name="candidate_waiting", fields=("created_at",), condition=Q(decision=Decision.WAITING)),
        )
