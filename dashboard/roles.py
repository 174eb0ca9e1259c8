"""The staff roles, each with only what it needs. An administrator is a superuser."""

from collections.abc import Collection
from typing import Any

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.utils import timezone

from children.errors import WrongStateError
from children.models import JournalEntry, User
from dashboard.models import AuditEntry

ADMINISTRATORS, REVIEWERS, PRIVACY_OFFICERS = "Administrators", "Reviewers", "Privacy officers"
GROUPS = {
    REVIEWERS: ("review_memory", "view_memory"),
    PRIVACY_OFFICERS: (
        *("view_child", "erase_child", "view_erasurereceipt", "view_auditentry"),
        *("add_privacyrequest", "change_privacyrequest", "view_privacyrequest"),
    ),
}
ROLES = (*GROUPS, ADMINISTRATORS)


def create_groups(app_config: AppConfig, **_: Any) -> None:
    """Runs after every `migrate`. A migration could not do it: permissions do not exist until then."""
    create_permissions(app_config, verbosity=0)
    for name, codenames in GROUPS.items():
        Group.objects.get_or_create(name=name)[0].permissions.set(Permission.objects.filter(codename__in=codenames))


def roles_of(user: User) -> list[str]:
    return [group.name for group in user.groups.all()] + [ADMINISTRATORS] * user.is_superuser


@transaction.atomic
def assign(user: User, roles: Collection[str], *, by: User) -> None:
    """Give an account exactly these roles. With none, it is no longer staff."""
    if user == by:
        raise WrongStateError("Ask another administrator to change your own roles.")
    if set(roles_of(user)) - set(roles) or (user.is_staff and not roles):
        JournalEntry.note(JournalEntry.Kind.LOST_ROLE, [user.pk], at=timezone.now())
    user.is_staff, user.is_superuser = bool(roles), ADMINISTRATORS in roles
    user.save(update_fields=["is_staff", "is_superuser"])
    user.groups.set(Group.objects.filter(name__in=roles))
    AuditEntry.record(AuditEntry.Action.CHANGED_ROLES, by=by, on=user.pk)
