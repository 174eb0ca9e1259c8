"""Stores a document as passages, and queues them to be read."""

import hashlib
from datetime import date, datetime

from django.db import transaction

from children.models import Child, Document, Message
from memories import policy, tasks


@transaction.atomic
def add_document(child: Child, text: str, *, title: str, dated: date | None, now: datetime) -> tuple[Document, bool]:
    child = Child.objects.lock(child.pk)
    child.check_remembered()
    fields = {"title": title or "Document", "dated": dated and min(dated, now.date()), "content_type": "report"}
    document, is_new = child.documents.get_or_create(digest=hashlib.sha256(text.encode()).hexdigest(), defaults=fields)
    if is_new:
        sent_at = min(policy.start_of(dated), now) if dated else now
        Message.objects.bulk_create(
            Message(child=child, document=document, content=part, sent_at=sent_at) for part in text.split("\n\n")
        )
        tasks.read_soon(document.pk, queue=tasks.BULK)
    return document, is_new
