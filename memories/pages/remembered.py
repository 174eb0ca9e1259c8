"""What we remember, what needs checking, and what the assistant is told."""

from uuid import UUID

from django.db.models import Case, Count, F, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.utils import timezone

from children.models import Child
from memories import recall
from memories.api.filters import MemoryFilter
from memories.pages.frame import child_page
from memories.pages.paging import page_of
from memories.pages.words import CATEGORIES

QUESTIONS_AT_ONCE = 10
IN_CATEGORY_ORDER = Case(*(When(category=category, then=place) for place, category in enumerate(CATEGORIES)))


@child_page
def memories(request: HttpRequest, child: Child) -> HttpResponse:
    asked = {name: request.GET.get(name, "") for name in ("q", "category")}
    ordered = child.memories.with_origins().order_by(IN_CATEGORY_ORDER, "-pinned", "-confirmed_at", "id")
    search = MemoryFilter(asked, ordered)
    counts = dict(child.memories.active().values_list("category").annotate(Count("pk")))
    context = {
        "section": "memories",
        "asked": asked,
        "page": page_of(request, search.qs if search.is_valid() else []),
        "counts": [(category, counts[category]) for category in CATEGORIES if category in counts],
        "total": sum(counts.values()),
        "now": timezone.now(),
    }
    return TemplateResponse(request, "pages/memories.html", context)


@child_page
def memory(request: HttpRequest, child: Child, memory_id: UUID) -> HttpResponse:
    row = get_object_or_404(child.memories.with_origins(), pk=memory_id, deleted_at=None)
    return TemplateResponse(request, "pages/memory.html", {"section": "memories", "memory": row})


@child_page
def removed(request: HttpRequest, child: Child) -> HttpResponse:
    rows = child.memories.exclude(deleted_at=None).defer("embedding").order_by("-deleted_at", "id")
    return TemplateResponse(request, "pages/removed.html", {"section": "memories", "page": page_of(request, rows)})


@child_page
def told(request: HttpRequest, child: Child) -> HttpResponse:
    context = {"section": "memories", "told": recall.context_for(child, now=timezone.now()), "limit": recall.LIMIT}
    return TemplateResponse(request, "pages/told.html", context)


@child_page
def check(request: HttpRequest, child: Child) -> HttpResponse:
    """A few questions at a time: each answer brings up the next."""
    stale = child.memories.stale(timezone.now()).with_origins()
    stale = stale.order_by(F("asked_at").desc(nulls_last=True), "-pinned", "stale_at", "id")
    waiting = child.candidates.asked_singly().select_related("origin__document").defer("origin__content")
    held = child.documents.filter(pk__in=child.candidates.held().values("origin__document"))
    shown = QUESTIONS_AT_ONCE if child.is_remembered else 0
    doubted = list(stale[:shown])
    context = {
        "section": "check",
        "asked": [memory for memory in doubted if memory.asked_at],
        "documents": list(held.order_by("-created_at", "id")[:shown]),
        "waiting": list(waiting.order_by("-created_at", "id")[:shown]),
        "stale": [memory for memory in doubted if not memory.asked_at],
    }
    return TemplateResponse(request, "pages/check.html", context)
