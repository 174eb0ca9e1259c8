"""A copy of everything held, deleted and superseded rows included (UK GDPR articles 15 and 20)."""

from datetime import datetime
from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.conf import settings

from children.models import Child, Family, ModelCalls, User
from memories import policy
from memories.holdings import HOLDINGS


def export_child(child: Child, *, now: datetime) -> dict[str, Any]:
    return {"exported_at": now, "about": _about(), **_held_about(child)}


def export_family(family: Family, *, now: datetime) -> dict[str, Any]:
    return {
        "exported_at": now,
        "about": _about(),
        "account": _account(family.user) if family.user else None,
        "family": {"id": family.pk, "label": family.label, "created_at": family.created_at},
        "children": [_held_about(child) for child in family.children.order_by("created_at")],
    }


def export_account(user: User, *, now: datetime) -> dict[str, Any]:
    """The family's export, which an account that has added no child is owed too."""
    if family := Family.objects.filter(user=user).first():
        return export_family(family, now=now)
    return {"exported_at": now, "about": _about(), "account": _account(user), "family": None, "children": []}


def _held_about(child: Child) -> dict[str, Any]:
    details = Child.objects.values().get(pk=child.pk)
    return {"child": details} | {name: holding.exported(child) for name, holding in reversed(HOLDINGS.items())}


def _account(user: User) -> dict[str, Any]:
    """Without the password's hash or the second factor's secret: a download must not be a way to sign in."""
    return {
        **User.objects.values("id", "email", "created_at", "last_login").get(pk=user.pk),
        "email_addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified", "primary")),
        "second_factors": list(Authenticator.objects.filter(user=user).values("type", "created_at", "last_used_at")),
        "model_calls": list(ModelCalls.objects.filter(account=user).values("purpose", "day", "count")),
    }


def _about() -> dict[str, Any]:
    return {
        "purpose": "To let an assistant remember what a parent has said about their child.",
        "recipients": [settings.MODEL_HOST] if settings.MODEL_HOST else [],
        "retention": (
            f"Kept until it is deleted or erased. A deleted memory can be restored for {policy.RESTORABLE_FOR.days} "
            "days, and is then removed for good. Erasure is immediate."
        ),
    }
