"""The privacy desk's lists. The steps of a request are in `dashboard.views.privacy`."""

from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from dashboard.admin.base import ReadOnlyAdmin, by_field, search_link
from dashboard.models import AuditEntry, PrivacyRequest
from memories.models import ErasureReceipt

CHILDREN_SHOWN = 3


class OpenOrClosed(admin.SimpleListFilter):
    title = parameter_name = "state"
    unfiltered = "Open"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("closed", "Closed")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset if request.GET.get("q") else queryset.filter(closed_at__isnull=not self.value())


@admin.register(PrivacyRequest)
class PrivacyRequestAdmin(ReadOnlyAdmin):
    introduction = "Each must be answered within one month. The nearest deadline comes first."
    pages = ("changelist",)
    list_display = ("link", "standing", "due_on", "received_on", "identity_checked", "about")
    list_display_links = None
    list_filter = (OpenOrClosed, by_field(PrivacyRequest, "kind"))
    id_search_fields = ("id", "subject_id")
    search_help_text = "Search open and closed requests by id."

    def get_ordering(self, request: HttpRequest) -> tuple[str, ...]:
        return ("-closed_at", "-id") if request.GET.get("state") and not request.GET.get("q") else ("due_on", "id")

    @admin.display(description="request")
    def link(self, case: PrivacyRequest) -> str:
        url = reverse("privacy_request", args=[case.pk])
        return format_html('<a href="{}">{} {}</a>', url, case.get_kind_display(), str(case.pk)[:8])

    def about(self, case: PrivacyRequest) -> str:
        return format_html("{} {}", case.get_scope_display(), search_link(case.subject_id))

    @admin.display(description="identity")
    def identity_checked(self, case: PrivacyRequest) -> str:
        return "Checked" if case.identity else "Not checked"

    @admin.display(description="state")
    def standing(self, case: PrivacyRequest) -> str:
        return render_to_string("dashboard/deadline.html", {"case": case})


@admin.register(ErasureReceipt)
class ReceiptAdmin(ReadOnlyAdmin):
    introduction = "One for every erasure, whether staff, a parent or an API key made it."
    list_display = ("__str__", "scope", "subject_id", "created_at")
    id_search_fields = ("id", "subject_id")
    search_help_text = "Search by the receipt’s id, or the id of what was erased."


@admin.register(AuditEntry)
class AuditAdmin(ReadOnlyAdmin):
    introduction = "Every time that staff read or changed a child’s data. It holds ids only, and nobody can edit it."
    list_display = ("created_at", "who", "action", "some_children", "record")
    fields = ("created_at", "who", "action", "children", "object_id")
    list_filter = (by_field(AuditEntry, "action"),)
    id_search_fields = ("actor_id", "object_id")
    search_help_text = "Search by the id of a child, a memory, a request or a member of staff."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return AuditEntry.objects.with_actors()

    def has_id(self, ids: list[UUID]) -> Q:
        return super().has_id(ids) | Q(child_ids__overlap=ids)

    def who(self, entry: Any) -> str:
        return format_html('<a href="{}?q={}">{}</a>', _log_url(), entry.actor_id, entry.actor or "A closed account")

    @admin.display(description="children")
    def some_children(self, entry: AuditEntry) -> str:
        return f"{len(entry.child_ids)} children" if len(entry.child_ids) > CHILDREN_SHOWN else self.children(entry)

    def children(self, entry: AuditEntry) -> str:
        url = _log_url()
        return format_html_join(" ", "{}", ([search_link(child_id, url)] for child_id in entry.child_ids))

    def record(self, entry: AuditEntry) -> str | None:
        return search_link(entry.object_id) if entry.object_id else None


def _log_url() -> str:
    return reverse("admin:dashboard_auditentry_changelist")
