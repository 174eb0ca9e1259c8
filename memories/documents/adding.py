"""Stores a document as passages, and queues them to be read."""

import hashlib
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from django.db import transaction

from children.errors import BadValueError
from children.models import Child, Document, Message, Reading
from memories import policy, store, tasks
from memories.documents import details
from memories.documents.blocks import Content, UnreadableError
from memories.documents.formats.plain import read_text
from memories.documents.lines import Line, lines_of
from memories.documents.passages import Passage, passages_of
from memories.documents.subject import Subject, named_subject, subject_of
from memories.language.dates import local_day
from memories.language.words import words
from memories.vocabulary import ContentType


def add_document(
    child: Child,
    content: str | Content,
    *,
    title: str,
    dated: date | None = None,
    require_date: bool = False,
    now: datetime,
) -> tuple[Document, bool]:
    """Add pasted text or an opened file, and say whether it is new. With no date given or found, it is undated."""
    content = read_text(content) if isinstance(content, str) else content
    lines, passages = _cut(content)
    digest, today = _digest(passages), local_day(now)
    dated = min(dated, today) if dated else details.date_of(lines, title=title, today=today)
    if require_date and not dated and not child.documents.filter(digest=digest).exists():
        raise BadValueError("dated", "No date was found in this document. When was it written?")
    subject = subject_of(lines, passages, title=title, child=child, today=today)
    return _store(
        child,
        passages,
        # The start of its day, so that what the parent said or deleted later that day stands.
        said_at=min(policy.start_of(dated), now) if dated else now,
        now=now,
        digest=digest,
        title=title or "Document",
        dated=dated,
        content_type=details.content_type_of(lines, title=title),
        is_about_child=subject.is_child,
        other_name=subject.other_name,
        scanned_pages=list(content.scanned_pages),
    )


def add_note(
    child: Child,
    text: str,
    *,
    tags: Sequence[str] = (),
    source: str = "",
    observed_at: datetime | None = None,
    now: datetime,
) -> tuple[Document, bool]:
    """Text that a program wants facts taken from. The same words at another time are news again, as in a chat."""
    lines, passages = _cut(read_text(text))
    said_at = min(observed_at or now, now)
    subject = named_subject(lines, child=child) or Subject(is_child=True)  # the program has said whom it is about
    return _store(
        child,
        passages,
        said_at=said_at,
        now=now,
        digest=_digest(passages, salt=str((observed_at or now).timestamp())),
        title="Note",
        dated=local_day(said_at),
        content_type=details.content_type_of(lines, title="") if len(lines) > 1 else ContentType.NOTE,
        is_about_child=subject.is_child,
        other_name=subject.other_name,
        tags=list(tags),
        source=source,
    )


def confirm_subject(document: Document) -> None:
    """The parent says that it is about the child after all."""
    store.vouch_for(document)
    tasks.read_soon(document.pk, queue=tasks.BULK)


def _cut(content: Content) -> tuple[list[Line], list[Passage]]:
    lines = lines_of(content.blocks)
    if not (passages := passages_of(lines)):
        raise UnreadableError("This is empty: there is no text in it.")
    return lines, passages


def _digest(passages: Sequence[Passage], salt: str = "") -> str:
    """Of the words alone, so that a PDF and its Word original are one document."""
    said = (word for passage in passages for word in words(passage.text))
    return hashlib.sha256(" ".join([salt, *said]).encode()).hexdigest()


@transaction.atomic
def _store(
    child: Child, passages: Sequence[Passage], *, said_at: datetime, now: datetime, digest: str, **fields: Any
) -> tuple[Document, bool]:
    child = Child.objects.lock(child.pk)
    child.check_remembered()
    document, is_new = child.documents.get_or_create(digest=digest, defaults=fields)
    if is_new:
        messages = (
            Message(
                child=child,
                document=document,
                content=passage.text,
                heading=passage.heading,
                page=passage.page,
                sent_at=said_at,
                received_at=now,
                reading=Reading.UNREAD if passage.is_read else Reading.WITHHELD,
            )
            for passage in passages
        )
        Message.objects.bulk_create(messages, batch_size=1000)
        tasks.read_soon(document.pk, queue=tasks.BULK)
    return document, is_new
