"""Conversations and documents as the API and the pages list them: with how far reading has got, and what it found."""

from typing import Any

from django.db.models import Count, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Left

from children.models import Child, Conversation, Document, Message, Reading


def conversations_of(child: Child) -> QuerySet[Conversation]:
    return with_progress(child.conversations.all())


def with_progress(conversations: QuerySet[Conversation]) -> QuerySet[Conversation]:
    """And a title. Clients poll this, so it reads the unfinished messages and not the whole history."""
    messages = Message.objects.filter(conversation=OuterRef("pk"))
    return conversations.annotate(
        title=Subquery(messages.order_by("sent_at", "id").values(start=Left("content", 80))[:1]),
        unread=count_of(messages.filter(reading=Reading.UNREAD)),
        failed=count_of(messages.filter(reading=Reading.FAILED)),
    )


def documents_of(child: Child) -> QuerySet[Document]:
    return child.documents.annotate(
        passages=Count("messages", filter=~Q(messages__reading=Reading.WITHHELD)),
        unread=Count("messages", filter=Q(messages__reading=Reading.UNREAD)),
        failed=Count("messages", filter=Q(messages__reading=Reading.FAILED)),
        memories=count_of(child.memories.active().filter(origin__document=OuterRef("pk"))),
        waiting=count_of(child.candidates.waiting().filter(origin__document=OuterRef("pk"))),
    )


def count_of(rows: QuerySet[Any]) -> Subquery:
    """A count for each outer row. Django's `Count` would group the subquery by its own rows."""
    return Subquery(rows.values(count=Func("pk", function="COUNT", output_field=IntegerField())))
