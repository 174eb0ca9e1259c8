"""A child's documents, and what was learned from each."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from children.models import Child
from memories.pages.frame import child_page
from memories.pages.paging import Bytes, ByWeight, page_of, page_with_message
from memories.pages.remembered import IN_CATEGORY_ORDER, QUESTIONS_AT_ONCE
from memories.threads import documents_of


@child_page
def documents(request: HttpRequest, child: Child) -> HttpResponse:
    context = {"section": "documents", "page": page_of(request, documents_of(child).order_by("-created_at"))}
    return TemplateResponse(request, "pages/documents.html", context)


@child_page
def document(request: HttpRequest, child: Child, document_id: UUID) -> HttpResponse:
    paper: Any = get_object_or_404(documents_of(child), pk=document_id)
    learned = child.memories.with_origins().filter(origin__document=paper, deleted_at=None)
    held = child.candidates.held().filter(origin__document=paper)
    context = {
        "section": "documents",
        "document": paper,
        "passages_read": paper.passages - paper.unread,
        "held": list(held.order_by("origin_id", "created_at")[:QUESTIONS_AT_ONCE]),
        "page": page_of(request, learned.order_by(IN_CATEGORY_ORDER, "origin_id", "quote_start", "id")),
    }
    return TemplateResponse(request, "pages/document.html", context)


@child_page
def text(request: HttpRequest, child: Child, document_id: UUID) -> HttpResponse:
    paper = get_object_or_404(child.documents, pk=document_id)
    passages = ByWeight(paper.messages.order_by("id"), Bytes("content") + Bytes("heading") + 150, limit=40_000)
    context = {"section": "documents", "document": paper, "page": page_with_message(request, passages)}
    return TemplateResponse(request, "pages/document_text.html", context)
