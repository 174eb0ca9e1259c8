"""Memories and candidates. Neither shows a quote or a source: those are the parent's own words."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from children.models import Child
from dashboard.admin.base import ReadOnlyAdmin, badge, by_field, one_of, search_link
from dashboard.models import AuditEntry
from memories.models import Decision, Memory, MemoryCandidate
from memories.models.memory import STATES
from memories.vocabulary import State


class ChildDataAdmin(ReadOnlyAdmin):
    id_search_fields = ("id", "child")
    search_help_text = "Search by its own id, or a child’s."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).exclude(child__in=Child.objects.filter(restricted=True)).defer("quote")

    @admin.display(description="child")
    def child_link(self, row: Memory | MemoryCandidate) -> str:
        return search_link(row.child_id, reverse(f"admin:memories_{self.opts.model_name}_changelist"))


@admin.register(Memory)
class MemoryAdmin(ChildDataAdmin):
    introduction = "Newest first. Parents correct their own memories; staff act on stale ones in the review queue."
    audit_as = AuditEntry.Action.READ_MEMORIES
    list_display = ("wording", "category", "standing", "child_link", "created_at")
    list_filter = (
        by_field(Memory, "category"),
        one_of("state", {state: (state.capitalize(), condition) for state, condition in STATES.items()}),
    )
    fieldsets = (
        (None, {"fields": ("wording", "child_link", "category", "status", "standing", "pinned", "confidence")}),
        ("Types", {"fields": ("extracted_type", "extracted_key", "content_type")}),
        ("Dates", {"fields": ("created_at", "confirmed_at", "stale_at", "stale_reason", "history")}),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("embedding")

    @admin.display(description="fact")
    def wording(self, memory: Memory) -> str:
        return format_html("<bdi>{}</bdi>", memory.fact)

    @admin.display(description="state")
    def standing(self, memory: Memory) -> str:
        if memory.is_stale_at(timezone.now()):
            return badge("Stale", "warning")
        return badge(memory.state.capitalize(), "good" if memory.state == State.ACTIVE else "")

    def history(self, memory: Memory) -> str:
        return render_to_string("dashboard/memory_history.html", {"events": memory.events.order_by("id")})


@admin.register(MemoryCandidate)
class CandidateAdmin(ChildDataAdmin):
    introduction = "What extraction proposed, newest first. A candidate has text only while it waits for the parent."
    audit_as = AuditEntry.Action.READ_CANDIDATES
    pages = ("changelist",)
    list_display = ("created_at", "outcome", "reason", "category", "memory_category", "wording", "child_link")
    list_display_links = None
    list_filter = tuple(by_field(MemoryCandidate, name) for name in ("decision", "category", "reason"))

    @admin.display(description="decision")
    def outcome(self, candidate: MemoryCandidate) -> str:
        tones: dict[str, str] = {Decision.PROMOTED: "good", Decision.WAITING: "warning", Decision.REJECTED: "bad"}
        return badge(candidate.get_decision_display(), tones.get(candidate.decision, ""))

    @admin.display(description="fact or memory")
    def wording(self, candidate: MemoryCandidate) -> str:
        if candidate.memory_id:
            return search_link(candidate.memory_id, reverse("admin:memories_memory_changelist"))
        return format_html("<bdi>{}</bdi>", candidate.fact or self.empty_value_display)
