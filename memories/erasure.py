"""Erasure: the immediate hard delete of a child, a family or an account (UK GDPR article 17).

Each erasure is one transaction under the children's locks, so a run in flight finds no child and writes nothing.
Redis, logs, audit rows and the admin's history hold ids only, so there is nothing to remove from them. The receipt is
also added to a journal outside the database, from which a restored backup learns what to erase again.
"""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from children import journal
from children.models import AccountSession, Child, Family, JournalEntry, Owner, User
from memories.holdings import HOLDINGS
from memories.models import ErasureReceipt, Memory

Scope = ErasureReceipt.Scope
BATCH = 2000


def children_of(scope: Scope, subject_id: UUID) -> QuerySet[Child]:
    path = {Scope.CHILD: "pk", Scope.FAMILY: "family", Scope.ACCOUNT: "family__user"}[scope]
    return Child.objects.filter(**{path: subject_id})


def preview(children: Iterable[Child]) -> dict[str, int]:
    """What erasing these children would remove."""
    counts = Counter(dict.fromkeys(["children", *HOLDINGS], 0))
    for child in children:
        counts.update({name: holding.rows(child).count() for name, holding in HOLDINGS.items()}, children=1)
    return dict(counts)


@transaction.atomic
def erase(scope: Scope, subject_id: UUID, *, by: Owner | None, now: datetime) -> ErasureReceipt:
    receipt = ErasureReceipt.objects.create(
        scope=scope,
        subject_id=subject_id,
        counts=_remove(scope, subject_id),
        actor_id=by.pk if by else None,
        created_at=now,
    )
    journal.append(receipt.line)
    return receipt


@transaction.atomic
def erase_again(entry: dict[str, Any]) -> None:
    """Apply a line of the journal to a database that may be older than it."""
    _remove(Scope(entry["scope"]), UUID(entry["subject_id"]))
    ErasureReceipt.objects.get_or_create(pk=entry.pop("id"), defaults=entry)


def _remove(scope: Scope, subject_id: UUID) -> dict[str, int]:
    children = list(children_of(scope, subject_id).order_by("pk").select_for_update(of=["self"]))
    counts = preview(children)
    for child in children:
        # A sibling's memory can quote this child's conversation, which is about to go.
        Memory.objects.filter(child__in=child.siblings, origin__child=child).update(quote="")
        for holding in HOLDINGS.values():
            _delete_in_batches(holding.rows(child))
        child.delete()
        # A key's label for a family can be a surname.
        Family.objects.filter(pk=child.family_id, user=None, children=None).delete()
    if scope == Scope.FAMILY:
        Family.objects.filter(pk=subject_id).delete()
    if scope == Scope.ACCOUNT:
        _remove_account(subject_id)
    return counts


def _remove_account(user_id: UUID) -> None:
    users = User.objects.filter(pk=user_id)
    addresses = {address for pair in users.values_list("email", "emailaddress__email") for address in pair if address}
    AccountSession.objects.filter(account_id=user_id).delete()
    JournalEntry.objects.filter(subject_id=user_id).delete()
    users.delete()
    _remove_mail({user_id.hex, *addresses})


def _remove_mail(names: set[str]) -> None:
    """With no mail server, mail is kept as files.

    A reset link holds the account's id, and a notice its new address, so either leads to an address that it once had.
    """
    letters = {path: path.read_text(errors="replace").lower() for path in Path(settings.EMAIL_FILE_PATH).glob("*")}
    while names:
        naming = re.compile(rf"(?<![\w.+-]){re.escape(names.pop())}(?!\.?\w)")
        for path in [path for path, text in letters.items() if naming.search(text)]:
            names.update(re.findall(r"^to: (\S+)$", letters.pop(path), re.MULTILINE))
            path.unlink(missing_ok=True)


def _delete_in_batches(rows: QuerySet[Any]) -> None:
    while batch := list(rows.values_list("pk", flat=True)[:BATCH]):
        rows.model._base_manager.filter(pk__in=batch).only("pk").delete()
