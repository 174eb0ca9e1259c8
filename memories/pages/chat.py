"""Chatting, and past conversations."""

from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import Max, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from children.models import Child, Message
from memories.api.conversations import described
from memories.models import Memory, MemoryCandidate
from memories.pages.frame import child_page, page_of

MESSAGES_PER_PAGE = 20


class Wanted(forms.Form):
    message = forms.IntegerField()


@child_page
def chat(request: HttpRequest, child: Child, conversation_id: UUID | None = None) -> HttpResponse:
    context: dict[str, Any] = {"section": "chat"}
    if conversation_id:
        conversation = get_object_or_404(described(child.conversations.all()), pk=conversation_id)
        learned = Memory.objects.filter(deleted_at=None).defer("embedding").order_by("quote_start", "created_at")
        messages = conversation.messages.order_by("-sent_at", "-id").prefetch_related(
            Prefetch("memories", learned), Prefetch("candidates", MemoryCandidate.objects.waiting())
        )
        context |= {"conversation": conversation, "page": page_with_message(request, messages, MESSAGES_PER_PAGE)}
    else:
        context["recent"] = _with_messages(child)[:3]
    return TemplateResponse(request, "pages/chat.html", context)


@child_page
def conversations(request: HttpRequest, child: Child) -> HttpResponse:
    context = {"section": "chat", "page": page_of(request, _with_messages(child))}
    return TemplateResponse(request, "pages/conversations.html", context)


def page_with_message(request: HttpRequest, messages: QuerySet[Message], size: int) -> Page:
    """The page that holds `?message=`, which is how a fact links to its source; or else the one asked for."""
    wanted = Wanted(request.GET)
    ids = list(messages.values_list("pk", flat=True)) if wanted.is_valid() else []
    if ids and wanted.cleaned_data["message"] in ids:
        return Paginator(messages, size).page(ids.index(wanted.cleaned_data["message"]) // size + 1)
    return page_of(request, messages, size)


def _with_messages(child: Child) -> QuerySet[Any]:
    dated = described(child.conversations.all()).annotate(last_at=Max("messages__sent_at"))
    return dated.exclude(last_at=None).order_by("-last_at")
