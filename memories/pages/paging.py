"""Cutting lists into pages, which is what keeps each one under 100 KB however much is remembered."""

from bisect import bisect_right
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import Func, IntegerField, QuerySet
from django.http import HttpRequest


class Bytes(Func):
    """The size of a column's text, which PostgreSQL knows without reading it."""

    template = "COALESCE(OCTET_LENGTH(%(expressions)s), 0)"
    output_field = IntegerField()


class ByWeight(Paginator):
    """For text that is shown whole, however long: a page takes rows until they would pass `limit` bytes."""

    def __init__(self, rows: QuerySet[Any], weight: Any, *, limit: int) -> None:
        super().__init__(rows, per_page=1)
        self.ids: list[Any] = []
        self.starts = [0]
        load = 0
        for pk, size in rows.values_list("pk", weight):
            if load and load + size > limit:
                self.starts.append(len(self.ids))
                load = 0
            load += size
            self.ids.append(pk)
        self.count, self.num_pages = len(self.ids), len(self.starts)

    def page(self, number: Any) -> Page:
        number = self.validate_number(number)
        start, end = [*self.starts, self.count][number - 1 : number + 1]
        rows: Any = self.object_list
        return Page(rows.filter(pk__in=self.ids[start:end]), number, self)


class Wanted(forms.Form):
    message = forms.IntegerField()


def page_of(request: HttpRequest, rows: QuerySet[Any] | list[Any], size: int = 30) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def message_asked_for(request: HttpRequest) -> int | None:
    wanted = Wanted(request.GET)
    return wanted.cleaned_data["message"] if wanted.is_valid() else None


def page_with_message(request: HttpRequest, messages: ByWeight) -> Page:
    """The page that holds `?message=`, which is how a fact links to its source; or else the one asked for."""
    if (pk := message_asked_for(request)) in messages.ids:
        return messages.page(bisect_right(messages.starts, messages.ids.index(pk)))
    return messages.get_page(request.GET.get("page"))
