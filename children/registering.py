"""Adding a child, and changing what we know of them."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from children.errors import WrongStateError
from children.models import Child, ConsentAnswer, Owner

# Far above any real family. Anyone can sign up, and siblings' names go into every extraction prompt.
MAX_FAMILY_SIZE = 100


@transaction.atomic
def add_child(owner: Owner, *, consent: bool, family: str = "", **details: Any) -> Child:
    child = Child(family=owner.family_called(family), **details)
    if child.family.user_id and child.siblings.count() >= MAX_FAMILY_SIZE:
        raise WrongStateError(f"An account can hold up to {MAX_FAMILY_SIZE} children.")
    _check_external_id(child, owner)
    child.save()
    record_consent(child, given=consent)
    return child


@transaction.atomic
def change_details(child: Child, *, owner: Owner, **details: Any) -> Child:
    child = Child.objects.lock(child.pk)
    for field, value in details.items():
        setattr(child, field, value)
    if "external_id" in details:
        _check_external_id(child, owner)
    child.save(update_fields=details)
    return child


def record_consent(child: Child, *, given: bool, at: datetime | None = None) -> ConsentAnswer:
    """Note the answer. Withdrawing has more to it: see `memories.consent`.

    `at` is for an earlier answer that is applied again after a restore, when nobody is being told of a model.
    """
    child.consent, child.told_of = given, child.told_of if at else settings.MODEL_HOST
    child.save(update_fields=["consent", "told_of"])
    return child.consent_answers.create(given=given, told_of=child.told_of, created_at=at or timezone.now())


def _check_external_id(child: Child, owner: Owner) -> None:
    if not child.external_id:
        return
    # The id is unique across all of an owner's families, which no constraint on one table can say.
    owner.__class__.objects.select_for_update(no_key=True).get(pk=owner.pk)
    if owner.children.filter(external_id=child.external_id).exclude(pk=child.pk).exists():
        raise WrongStateError("Another of your children already has this external_id.")
