"""Chatting, and past conversations."""

import html
from typing import Any
from uuid import UUID

from django.core.paginator import Page
from django.db.models import Max, OuterRef, Prefetch, QuerySet
from django.db.models.functions import Least
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from children.models import Child, Conversation
from children.models.threads import MAX_MESSAGE_LENGTH
from memories.models import Memory, MemoryCandidate
from memories.pages import markdown
from memories.pages.frame import child_page
from memories.pages.paging import Bytes, ByWeight, message_asked_for, page_of, page_with_message
from memories.threads import conversations_of, count_of

# Of facts under one message, and of questions. The rest are on their own pages.
MOST_LISTED = 12
# In bytes: what a page has room for, and what a message and each line under it add to the message's own text.
ROOM, PER_MESSAGE, PER_LINE = 36_000, 700, 700
# In bytes, once escaped. The longest message in English fits. Of a heavier one the page shows the start, and a link.
MOST_SHOWN = 28_000


@child_page
def chat(request: HttpRequest, child: Child, conversation_id: UUID | None = None) -> HttpResponse:
    context: dict[str, Any] = {"section": "chat"}
    if conversation_id:
        conversation = get_object_or_404(conversations_of(child), pk=conversation_id)
        if "whole" in request.GET:
            return _as_plain_text(request, conversation)
        context |= {"conversation": conversation, "page": _log(request, conversation), "most": MOST_LISTED}
    else:
        context["recent"] = _with_messages(child)[:3]
    return TemplateResponse(request, "pages/chat.html", context)


@child_page
def conversations(request: HttpRequest, child: Child) -> HttpResponse:
    context = {"section": "chat", "page": page_of(request, _with_messages(child))}
    return TemplateResponse(request, "pages/conversations.html", context)


@require_POST
def formatted(request: HttpRequest) -> HttpResponse:
    """A reply so far, as HTML. With this the browser needs no Markdown parser of its own."""
    return HttpResponse(markdown.as_html(request.POST.get("reply", "")[:MAX_MESSAGE_LENGTH]))


def _log(request: HttpRequest, conversation: Conversation) -> Page:
    learned, waiting = Memory.objects.filter(deleted_at=None), MemoryCandidate.objects.waiting()
    messages = conversation.messages.order_by("-sent_at", "-id").prefetch_related(
        Prefetch("memories", learned.defer("embedding").order_by("quote_start", "created_at"), to_attr="learned"),
        Prefetch("candidates", waiting, to_attr="waiting"),
    )
    weight = Least(Bytes("content"), MOST_SHOWN) + PER_MESSAGE + (_listed(learned) + _listed(waiting)) * PER_LINE
    page = page_with_message(request, ByWeight(messages, weight, limit=ROOM))
    for message in page:
        message.shown = _start_of(message.content)
    return page


def _start_of(text: str) -> str:
    """As much as fits in `MOST_SHOWN` bytes."""
    return html.unescape(html.escape(text).encode()[:MOST_SHOWN].decode(errors="ignore"))


def _as_plain_text(request: HttpRequest, conversation: Conversation) -> HttpResponse:
    message = get_object_or_404(conversation.messages, pk=message_asked_for(request))
    return HttpResponse(message.content, content_type="text/plain; charset=utf-8")


def _listed(rows: QuerySet[Any]) -> Least:
    return Least(count_of(rows.filter(origin=OuterRef("pk"))), MOST_LISTED)


def _with_messages(child: Child) -> QuerySet[Any]:
    dated = conversations_of(child).annotate(last_at=Max("messages__sent_at"))
    return dated.exclude(last_at=None).order_by("-last_at")
