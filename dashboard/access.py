"""Who is let into the staff pages at all. What they may do there is in `dashboard.roles`."""

from typing import cast

from allauth.account.authentication import get_authentication_records
from allauth.mfa.models import Authenticator
from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.http import HttpRequest

from children.models import User


def is_admitted(request: HttpRequest) -> bool:
    user = request.user
    if not (isinstance(user, User) and user.is_active and user.is_staff):
        return False
    if settings.LOOPBACK_ONLY:
        return True
    # Having a second factor is not enough: this session may be older than it.
    used_it = any(record["method"] == "mfa" for record in get_authentication_records(request, user))
    return used_it and has_second_factor(request)


def has_second_factor(request: HttpRequest) -> bool:
    return is_mfa_enabled(request.user, [Authenticator.Type.TOTP])


def staff_member(request: HttpRequest) -> User:
    """The account behind a request that has been admitted."""
    return cast(User, request.user)
