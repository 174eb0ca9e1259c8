"""The one-time link that creates the first administrator, so that there is never a default password."""

from datetime import timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth.models import Permission
from django.core import signing
from django.db import transaction
from django.urls import reverse

from children.errors import WrongStateError
from children.models import User
from dashboard.models import AuditEntry

VALID_FOR = timedelta(hours=24)


def link() -> str | None:
    if _administrator_exists():
        return None
    return settings.PUBLIC_URL + reverse("first_admin", args=[_signer().sign("first")])


def is_open(token: str) -> bool:
    try:
        _signer().unsign(token, max_age=VALID_FOR)
    except signing.BadSignature:
        return False
    return not _administrator_exists()


@transaction.atomic
def create(token: str, *, email: str, password: str) -> User:
    # Any row that always exists will do to make two visitors take turns.
    Permission.objects.select_for_update(of=["self"]).get(codename="erase_child")
    if not is_open(token):
        raise WrongStateError("This link has been used.")
    user = User.objects.create_superuser(email, password)
    # Whoever holds the link runs the server, and may have no mail yet.
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
    AuditEntry.record(AuditEntry.Action.FIRST_ADMINISTRATOR, by=user, on=user.pk)
    return user


def _administrator_exists() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def _signer() -> signing.TimestampSigner:
    # Using a link changes the salt, so it stays dead even if that administrator closes their account.
    uses = AuditEntry.objects.filter(action=AuditEntry.Action.FIRST_ADMINISTRATOR).count()
    return signing.TimestampSigner(salt=f"first administrator {uses}", sep=".")
