"""Whom a privacy request is about: a child, a family or an account."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet

from children.models import Child, Family, User
from memories import erasure
from memories.erasure import Scope

MOST_FOUND = 25


@dataclass(frozen=True)
class Subject:
    scope: Scope
    id: UUID
    account: User | None
    family: Family | None  # an account has none until it adds a child
    children: list[Child]

    @property
    def child_ids(self) -> list[UUID]:
        return [child.pk for child in self.children]


def subject(scope: str, subject_id: UUID) -> Subject | None:
    """None once it has been erased."""
    if scope == Scope.ACCOUNT:
        account = User.objects.filter(pk=subject_id).first()
        family = _families().filter(user=subject_id).first()
    else:
        family = _families().filter(Q(children=subject_id) if scope == Scope.CHILD else Q(pk=subject_id)).first()
        account = family.user if family else None
    children = list(erasure.children_of(Scope(scope), subject_id).order_by("created_at"))
    return Subject(Scope(scope), subject_id, account, family, children) if account or family else None


def find(text: str) -> list[Subject]:
    """Up to `MOST_FOUND` whole families, by part of an e-mail address or a child's name, or by an exact id."""
    by_email = User.objects.filter(email__icontains=text).order_by("email")
    accounts = list(by_email[:MOST_FOUND])
    # Separate queries, and exact matches first: "Ann" must not be crowded out by every Annabel and Hannah.
    exact = Q(name__iexact=text) | Q(external_id=text) | Q(pk=as_uuid(text))
    ids = [
        *Family.objects.filter(Q(user__in=accounts) | Q(label=text)).values_list("pk", flat=True)[:MOST_FOUND],
        *Child.objects.filter(exact).values_list("family_id", flat=True)[:MOST_FOUND],
        *Child.objects.filter(name__icontains=text).values_list("family_id", flat=True)[:MOST_FOUND],
    ]
    families = sorted(_families().filter(pk__in=ids).prefetch_related("children"), key=lambda one: ids.index(one.pk))
    with_family = {family.user_id for family in families}
    return [
        *(Subject(Scope.ACCOUNT, one.pk, one, None, []) for one in accounts if one.pk not in with_family),
        *(Subject(Scope.FAMILY, one.pk, one.user, one, list(one.children.all())) for one in families),
    ][:MOST_FOUND]


def as_uuid(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None


def _families() -> QuerySet[Family]:
    return Family.objects.select_related("user", "api_key")
