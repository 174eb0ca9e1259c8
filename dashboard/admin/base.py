"""What all the lists share: they only read, they page by cursor, and they note whose data they showed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.text import capfirst

from children.models import Child
from dashboard import paging
from dashboard.access import staff_member
from dashboard.models import AuditEntry
from dashboard.subjects import as_uuid

CURSOR = "after"


class CursorList(ChangeList):
    """Django's own list counts the table and skips rows to reach a page. Both grow with the site."""

    model_admin: "ReadOnlyAdmin"

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet[Any]:
        # Taken out, so that it is neither a filter nor part of the filters' links.
        self.filter_params.pop(CURSOR, None)
        self.params.pop(CURSOR, None)
        return super().get_queryset(request, exclude_parameters)

    def get_results(self, request: HttpRequest) -> None:
        order = [str(name) for name in self.model_admin.get_ordering(request)]
        page = paging.page_of(self.queryset, order, request.GET.get(CURSOR))
        self.result_list, self.next_cursor = page
        self.result_count = self.full_result_count = len(page.rows)
        self.model_admin.note_reading(request, page.rows)


class ReadOnlyAdmin(admin.ModelAdmin):
    ordering = ("-created_at", "-id")
    sortable_by = ()
    actions = None
    show_facets = admin.ShowFacets.NEVER
    empty_value_display = "—"

    pages: tuple[str, ...] = ("changelist", "change")
    id_search_fields: tuple[str, ...] = ()
    audit_as: AuditEntry.Action | None = None
    child_field = "child_id"
    introduction = ""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        return [url for url in super().get_urls() if (url.name or "").rpartition("_")[2] in self.pages]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return CursorList

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django allows any column, so `?quote__contains=` would spell out words that the page keeps back."""
        return lookup in (getattr(choice, "parameter_name", None) for choice in self.list_filter)

    def get_search_fields(self, request: HttpRequest) -> Sequence[str]:  # type: ignore[override]
        return self.search_fields or self.id_search_fields

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        text = search_term.strip()
        by_text = super().get_search_results(request, queryset, text)[0] if self.search_fields else queryset.none()
        if ids := self.ids_meant_by(text):
            return queryset.filter(self.has_id(ids)) | by_text, False
        return (by_text if text else queryset), False

    def ids_meant_by(self, text: str) -> list[UUID]:
        """A whole id, or the first eight characters that pages show. Looked up first: ranges mislead the planner."""
        if not re.fullmatch("[0-9a-f]{8}", text):
            return list(filter(None, [as_uuid(text)]))
        span = (text.ljust(32, "0"), text.ljust(32, "f"))
        tables: list[QuerySet[Any]] = [Child.objects.all(), self.model._default_manager.all()]
        return [pk for rows in tables for pk in rows.filter(pk__range=span).values_list("pk", flat=True)]

    def has_id(self, ids: list[UUID]) -> Q:
        return Q(*((f"{field}__in", ids) for field in self.id_search_fields), _connector=Q.OR)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": capfirst(str(self.opts.verbose_name_plural))})

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        self.note_reading(request, [context["original"]], on=context["original"].pk)
        context.update(title=str(context["original"]), subtitle=None)
        return super().render_change_form(request, context, *args, **kwargs)

    def note_reading(self, request: HttpRequest, rows: Iterable[Any], *, on: UUID | None = None) -> None:
        if self.audit_as:
            children = (getattr(row, self.child_field) for row in rows)
            AuditEntry.record(self.audit_as, by=staff_member(request), children=children, on=on)


def one_of(name: str, options: Mapping[Any, tuple[Any, Q]]) -> type[admin.SimpleListFilter]:
    """A filter from a table of `value: (label, condition)`."""

    class Filter(admin.SimpleListFilter):
        title = parameter_name = name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(str(value), label) for value, (label, _) in options.items()]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            if self.value() and self.value() not in options:
                raise IncorrectLookupParameters
            return queryset.filter(options[self.value()][1]) if self.value() else queryset

    return Filter


def by_field(model: Any, name: str) -> type[admin.SimpleListFilter]:
    return one_of(name, {value: (label, Q((name, value))) for value, label in model._meta.get_field(name).flatchoices})


def badge(text: object, tone: str = "") -> str:
    return format_html('<span class="badge {}">{}</span>', tone, text)


def search_link(wanted: UUID, url: str = "") -> str:
    """An id, shortened, that leads to every row of a list which has it."""
    return format_html('<a class="id" href="{}?q={}">{}</a>', url, wanted, str(wanted)[:8])
