"""The privacy desk's steps. Staff erase, export and restrict only here, for a logged request whose sender is known."""

from datetime import date, datetime
from typing import Any

from django.db import transaction
from django.db.models import Q

from children.errors import WrongStateError
from children.models import User
from dashboard import subjects
from dashboard.models import AuditEntry, PrivacyRequest, Reminder
from dashboard.subjects import Subject
from memories import consent, erasure, export
from memories.erasure import Scope

Action = AuditEntry.Action
Kind = PrivacyRequest.Kind
Outcome = PrivacyRequest.Outcome


@transaction.atomic
def log(subject: Subject, *, kind: str, received_on: date, identity: str, by: User) -> PrivacyRequest:
    request = PrivacyRequest.objects.create(
        kind=kind, scope=subject.scope, subject_id=subject.id, received_on=received_on, identity=identity
    )
    _audit(Action.LOGGED_REQUEST, request, subject, by)
    return request


@transaction.atomic
def amend(request: PrivacyRequest, *, received_on: date, identity: str, extended: bool, by: User) -> None:
    request, subject = _lock(request)
    request.received_on, request.identity, request.extended = received_on, identity, extended
    request.save()
    _audit(Action.CHANGED_REQUEST, request, subject, by)


@transaction.atomic
def close(request: PrivacyRequest, *, outcome: str, by: User, now: datetime) -> None:
    """End a request that changes nothing here: the copy has been sent, say, or the person withdrew it."""
    request, subject = _lock(request)
    if outcome not in ways_to_close(request, subject):
        raise WrongStateError("This request cannot be closed in that way.")
    downloads = AuditEntry.objects.filter(action=Action.EXPORTED, object_id=request.pk)
    if outcome == Outcome.COPY_SENT and not downloads.exists():
        raise WrongStateError("Download the copy first.")
    _close(request, outcome, now)
    _audit(Action.CHANGED_REQUEST, request, subject, by)


def ways_to_close(request: PrivacyRequest, subject: Subject | None) -> list[Outcome]:
    return [
        *[Outcome.COPY_SENT] * (request.kind == Kind.ACCESS),
        *[Outcome.NOTHING_HELD] * (subject is None),
        Outcome.WITHDRAWN,
        Outcome.REFUSED,
    ]


@transaction.atomic
def erase(request: PrivacyRequest, *, by: User, now: datetime) -> None:
    request, subject = _ready(request, Kind.ERASURE)
    if subject.scope == Scope.ACCOUNT and subject.account and subject.account.is_staff:
        raise WrongStateError("This is a staff account. An administrator must take away its roles first.")
    request.receipt = erasure.erase(subject.scope, subject.id, by=by, now=now)
    _close(request, Outcome.ERASED, now)
    _audit(Action.ERASED, request, subject, by)


@transaction.atomic
def copy_for(request: PrivacyRequest, *, by: User, now: datetime) -> dict[str, Any]:
    """What the family could download themselves, and what the staff's own records say about them."""
    request, subject = _ready(request, Kind.ACCESS)
    _audit(Action.EXPORTED, request, subject, by)
    if subject.scope == Scope.CHILD:
        held = export.export_child(subject.children[0], now=now)
    elif subject.family:
        held = export.export_family(subject.family, now=now)
    else:
        held = export.export_account(User.objects.get(pk=subject.id), now=now)
    return held | _staff_records(subject)


@transaction.atomic
def restrict(request: PrivacyRequest, *, by: User, now: datetime) -> None:
    request, subject = _ready(request, Kind.RESTRICTION)
    _set_restriction(subject, restricted=True)
    _close(request, Outcome.RESTRICTED, now)
    _audit(Action.RESTRICTED, request, subject, by)


@transaction.atomic
def lift(request: PrivacyRequest, *, by: User) -> None:
    """A child stays restricted while another request for them still stands."""
    if not PrivacyRequest.objects.filter(pk=request.pk, outcome=Outcome.RESTRICTED).update(outcome=Outcome.LIFTED):
        raise WrongStateError("This request has no restriction to lift.")
    subject = subjects.subject(request.scope, request.subject_id)
    if subject:
        _set_restriction(subject, restricted=False)
    _audit(Action.LIFTED, request, subject, by)


def _set_restriction(subject: Subject, *, restricted: bool) -> None:
    standing = PrivacyRequest.objects.filter(outcome=Outcome.RESTRICTED)
    for child in sorted(subject.children, key=lambda child: child.pk):  # the order in which erasure locks them
        if restricted or not standing.filter(subject_id__in=[child.pk, *_household_ids(subject)]).exists():
            consent.restrict(child, restricted=restricted)


def _staff_records(subject: Subject) -> dict[str, Any]:
    ids = [*subject.child_ids, *_household_ids(subject)]
    accesses = AuditEntry.objects.filter(Q(child_ids__overlap=subject.child_ids) | Q(object_id__in=ids))
    return {
        "privacy_requests": list(PrivacyRequest.objects.filter(subject_id__in=ids).order_by("created_at").values()),
        # Not the rows' ids: they name the staff, and other families' children who were on the same page.
        "staff_access": list(accesses.order_by("created_at").values("created_at", "action")),
        "reminders": list(Reminder.objects.filter(pk__in=ids).values("sent_at")),
    }


def _household_ids(subject: Subject) -> list[Any]:
    return [record.pk for record in (subject.family, subject.account) if record]


def _lock(request: PrivacyRequest) -> tuple[PrivacyRequest, Subject | None]:
    request = PrivacyRequest.objects.select_for_update().get(pk=request.pk)
    if request.closed_at:
        raise WrongStateError("This request has already been closed.")
    return request, subjects.subject(request.scope, request.subject_id)


def _ready(request: PrivacyRequest, kind: Kind) -> tuple[PrivacyRequest, Subject]:
    request, subject = _lock(request)
    if request.kind != kind:
        raise WrongStateError(f"This is not a request for {kind}.")
    if not request.identity:
        raise WrongStateError("Record the identity check first.")
    if subject is None:
        raise WrongStateError(f"This {request.scope} has already been erased.")
    return request, subject


def _close(request: PrivacyRequest, outcome: str, now: datetime) -> None:
    request.outcome, request.closed_at = outcome, now
    request.save()


def _audit(action: Action, request: PrivacyRequest, subject: Subject | None, by: User) -> None:
    AuditEntry.record(action, by=by, children=subject.child_ids if subject else (), on=request.pk)
