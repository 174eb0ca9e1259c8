"""What a parent said or added. Documents are cut into passages and stored as messages, so one pipeline reads both."""

from datetime import UTC, datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone

from children.models.base import Record
from children.models.families import Child

MAX_MESSAGE_LENGTH = 20_000


class Role(models.TextChoices):
    USER = "user"
    ASSISTANT = "assistant"


class Reading(models.TextChoices):
    """How far extraction has got with a message. This column, not the task queue, is the list of work to do."""

    UNREAD = "unread"
    READ = "read"
    FAILED = "failed"
    WITHHELD = "withheld"  # never shown to an extractor: sent without consent, or a part such as family history


class Conversation(Record):
    child = models.ForeignKey(Child, models.CASCADE, related_name="conversations")
    standing = models.BooleanField(default=False, help_text="Where the proxy records turns that name no conversation.")

    content_type = "conversation"

    class Meta:
        constraints = (
            models.UniqueConstraint(name="one_standing_conversation", fields=("child",), condition=Q(standing=True)),
        )


class Document(Record):
    child = models.ForeignKey(Child, models.CASCADE, related_name="documents")
    title = models.CharField(max_length=200)
    dated = models.DateField(null=True, blank=True, help_text="Empty if it bears no date and none was given.")
    content_type = models.CharField(max_length=20)
    digest = models.CharField(max_length=64, help_text="Of the text, so that adding it twice adds nothing.")
    tags = models.JSONField(default=list, blank=True, help_text="Given to each memory learned from it.")
    source = models.CharField(max_length=100, blank=True, help_text="Given to each memory learned from it.")
    is_about_child = models.BooleanField(
        default=True, help_text="If it seems not to be, its facts wait for the parent."
    )
    other_name = models.CharField(max_length=100, blank=True, help_text="Its subject's name, if not the child's.")
    scanned_pages = models.JSONField(default=list, blank=True, help_text="Pages that are pictures, and so unread.")

    class Meta:
        constraints = (models.UniqueConstraint(name="document_once_per_child", fields=("child", "digest")),)

    @property
    def names_another_child(self) -> bool:
        """Until the parent says that Edward is their Teddy."""
        return bool(self.other_name) and not self.is_about_child


Thread = Conversation | Document


class Message(models.Model):
    child = models.ForeignKey(Child, models.CASCADE, related_name="messages")
    conversation = models.ForeignKey(Conversation, models.CASCADE, null=True, related_name="messages", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="messages")
    role = models.CharField(max_length=9, choices=Role, default=Role.USER)
    content = models.TextField()
    heading = models.CharField(max_length=200, blank=True, help_text="A passage's section.")
    page = models.PositiveSmallIntegerField(null=True, blank=True)
    external_id = models.CharField(max_length=200, blank=True)
    sent_at = models.DateTimeField(default=timezone.now)
    received_at = models.DateTimeField(default=timezone.now)
    reading = models.CharField(max_length=8, choices=Reading, default=Reading.UNREAD)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = (
            models.CheckConstraint(name="message_in_one_thread", condition=Q(conversation=None) ^ Q(document=None)),
            models.UniqueConstraint(
                name="message_once_per_conversation",
                fields=("conversation", "external_id"),
                condition=~Q(external_id=""),
            ),
        )
        indexes = (
            models.Index(name="message_in_order", fields=("conversation", "sent_at", "id")),
            models.Index(
                name="message_unfinished",
                fields=("reading", "conversation", "sent_at", "id"),
                condition=Q(reading__in=(Reading.UNREAD, Reading.FAILED)),
            ),
        )

    def __str__(self) -> str:
        return f"Message {self.pk}"

    @property
    def is_undated(self) -> bool:
        """Its `sent_at` is only when it was added: it may have been written at any time before."""
        return self.document is not None and self.document.dated is None

    @property
    def known_since(self) -> datetime:
        """A message is newer than a deletion only if it was both dated and received after it."""
        if self.is_undated:
            return datetime.min.replace(tzinfo=UTC)
        return min(self.sent_at, self.received_at)
