"""The one-page profile for a new teacher: suggested from the memories, then picked and worded by the parent."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from children.models import Child
from memories.language.words import any_of
from memories.models import Memory, ProfileLine
from memories.vocabulary import Category, Status

Section = ProfileLine.Section

# What one sheet of A4 holds.
MAX_LINES, MAX_CHARACTERS, MAX_LINE = 18, 1500, 200
SUGGESTED_PER_SECTION = 5

STRENGTH = any_of(
    r"(?:good|great|brilliant|amazing|excellent|strong) (?:at|with|memory|reader), talent\w*, gifted, kind, caring, "
    r"funny, humour, creative, curious, determined, friendly, helpful, honest, affectionate, imaginat\w+, hard-?working"
)
LIKING = any_of(r"^(?:loves|likes|enjoys|adores|wants), favourite, interested in, obsessed with, best friend")
NEGATION = any_of(r"not, never, no longer, \w+n['’]t, struggles, stopped")


def suggested_section(memory: Memory) -> Section | None:
    """Where a fact belongs, if anywhere. A profile is positive: difficulties go on it only if the parent says so."""
    if memory.status == Status.PENDING or len(memory.fact) > MAX_LINE:
        return None
    if memory.pinned:
        return Section.SUPPORT
    if NEGATION.search(memory.fact):
        return None
    if memory.category == Category.BEHAVIOUR and STRENGTH.search(memory.fact):
        return Section.APPRECIATE
    if memory.category == Category.PREFERENCE and LIKING.search(memory.fact):
        return Section.IMPORTANT
    return Section.SUPPORT if memory.category in (Category.PREFERENCE, Category.PROVISION) else None


def lines_of(child: Child) -> tuple[list[ProfileLine], bool]:
    """The profile's lines, and whether they are only our suggestion."""
    chosen = ProfileLine.objects.filter(memory__child=child, memory__is_active=True).select_related("memory")
    # A restored memory brings its line back, perhaps to a sheet that has filled up meanwhile.
    if lines := _that_fit(list(chosen.defer("memory__embedding").order_by("created_at"))):
        return lines, False
    by_section: dict[Section, list[ProfileLine]] = {section: [] for section in reversed(Section)}
    # A teacher can act on "needs a warning before a change" sooner than on a list of therapies.
    for memory in sorted(usable(child), key=lambda memory: memory.category == Category.PROVISION and not memory.pinned):
        if (section := suggested_section(memory)) and len(by_section[section]) < SUGGESTED_PER_SECTION:
            by_section[section].append(ProfileLine(memory=memory, section=section, text=memory.fact))
    return _that_fit([line for lines in by_section.values() for line in lines]), True


@transaction.atomic
def save(child: Child, chosen: list[dict[str, Any]]) -> None:
    Child.objects.lock(child.pk)
    by_memory = {line["memory"]: line for line in chosen}
    still_active = set(child.memories.active().filter(pk__in=by_memory).values_list("pk", flat=True))
    ProfileLine.objects.filter(memory__child=child).delete()
    ProfileLine.objects.bulk_create(
        ProfileLine(memory_id=memory_id, section=line["section"], text=line["text"])
        for memory_id, line in by_memory.items()
        if memory_id in still_active
    )


def usable(child: Child) -> QuerySet[Memory]:
    fields = ("child", "fact", "category", "status", "pinned")
    return child.memories.active().only(*fields).order_by("-pinned", "-confirmed_at", "id")


def _that_fit(lines: list[ProfileLine]) -> list[ProfileLine]:
    lines = lines[:MAX_LINES]
    while sum(len(line.text) for line in lines) > MAX_CHARACTERS:
        lines.pop()
    return lines
