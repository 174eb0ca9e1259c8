"""Bringing a restored backup up to date with all that has been erased, forgotten, restricted or revoked since."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Greatest

from children.models import ApiKey, Child, ConsentAnswer, Conversation, Document, JournalEntry, User
from memories import consent, erasure, store
from memories.models import ErasureReceipt, Memory

Kind = JournalEntry.Kind
ABOUT_AN_ACCOUNT = (Kind.NEW_PASSWORD, Kind.LOST_ROLE)
UNDONE_BY: dict[str, str] = {
    Kind.FORGOT: Kind.RESTORED,
    Kind.RESTORED: Kind.FORGOT,
    Kind.RESTRICTED: Kind.LIFTED,
    Kind.LIFTED: Kind.RESTRICTED,
}


def lines() -> Iterator[str]:
    """The journal, as far as this database knows it."""
    for records in (ConsentAnswer.objects.filter(given=False), ErasureReceipt.objects.all()):
        yield from (record.line for record in records.order_by("created_at").iterator())
    yield from (entry.line for entry in JournalEntry.objects.order_by("pk").iterator())


def apply(journal: Iterable[str], *, now: datetime) -> None:
    """The lines may come from several machines, in any order and more than once."""
    entries = []
    for entry in map(json.loads, journal):
        if "kind" in entry:
            entries.append(entry | {"at": datetime.fromisoformat(entry["at"])})
        elif "withdrawn_at" in entry:
            consent.withdraw_again(entry, now=now)
        else:
            erasure.erase_again(entry)
    # Forgetting all notes each memory too, which spares forgetting them one by one.
    for entry in sorted(entries, key=lambda entry: (entry["at"], entry["kind"] != Kind.FORGOT_ALL)):
        _apply_if_new(entry)


@transaction.atomic
def _apply_if_new(fields: dict[str, Any]) -> None:
    if fields["child_id"] and not Child.objects.filter(pk=fields["child_id"]).exists():
        return
    if fields["kind"] in ABOUT_AN_ACCOUNT and not User.objects.filter(pk=fields["subject_id"]).exists():
        return
    entry, is_new = JournalEntry.objects.get_or_create(**fields)
    if is_new and not _was_undone(entry):
        entry.refresh_from_db()  # which turns its text into ids
        _do_again(entry)


def _was_undone(entry: JournalEntry) -> bool:
    """Whether the database already knows of a later change of mind, as when another machine's lines came first."""
    later = JournalEntry.objects.filter(subject_id=entry.subject_id, at__gt=entry.at)
    return entry.kind in UNDONE_BY and later.filter(kind=UNDONE_BY[entry.kind]).exists()


def _do_again(entry: JournalEntry) -> None:
    memory = Memory.objects.filter(pk=entry.subject_id).first()
    match entry.kind:
        case Kind.FORGOT if memory and not memory.deleted_at:
            store.forget(memory, by=None, now=entry.at)
        case Kind.FORGOT:
            _distrust_older_sources(entry)
        case Kind.RESTORED if memory and memory.deleted_at:
            store.restore(memory, by=None, now=entry.at)
        case Kind.FORGOT_ALL:
            store.forget_all(Child.objects.get(pk=entry.subject_id), by=None, now=entry.at)
        case Kind.DELETED_THREAD:
            for kind in (Conversation, Document):
                for thread in kind.objects.filter(pk=entry.subject_id):
                    store.forget_thread(thread, memories_too=False, by=None, now=entry.at)
        case Kind.REVOKED:
            for key in ApiKey.objects.filter(digest__startswith=entry.subject_id.hex):
                key.revoke(now=entry.at)
        case Kind.RESTRICTED | Kind.LIFTED:
            Child.objects.filter(pk=entry.subject_id).update(restricted=entry.kind == Kind.RESTRICTED)
        case Kind.NEW_PASSWORD:
            # The journal holds no secret, so the owner has to reset it. Sessions end with the password that began them.
            User.objects.filter(pk=entry.subject_id).update(password=make_password(None))
        case Kind.LOST_ROLE:
            User.objects.filter(pk=entry.subject_id).update(is_staff=False, is_superuser=False)
            User.groups.through.objects.filter(user=entry.subject_id).delete()


def _distrust_older_sources(entry: JournalEntry) -> None:
    """The fact was learned after the backup, but its message may lie there unread, or be sent again.

    As after a purge, there is no deleted row to compare with, so older sources yield only questions for the parent.
    """
    moments = {field: Greatest(field, Value(entry.at)) for field in ("purged_up_to", "last_deletion_at")}
    Child.objects.filter(pk=str(entry.child_id)).update(**moments)
