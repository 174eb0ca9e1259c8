"""Who can own a family: a parent's account, or an engineer's API key."""

import hashlib
import secrets
from datetime import datetime
from typing import Any, ClassVar
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models, transaction
from django.utils import timezone

from children.models.base import Record
from children.models.families import Child, ChildQuerySet, Family
from children.models.journal import JournalEntry
from children.models.threads import Conversation
from children.prepared import only, prepared

MAX_KEY_NAME_LENGTH = 100


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.lower(), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True)


class User(Record, AbstractBaseUser, PermissionsMixin):
    email = models.EmailField("e-mail address", unique=True)
    is_staff = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"

    class Meta:
        verbose_name = "account"

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        # Django sets `_password` for a new password, and not for a stronger hash of the same one.
        if self._password is not None and not self._state.adding:  # type: ignore[attr-defined]
            JournalEntry.note(JournalEntry.Kind.NEW_PASSWORD, [self.pk], at=timezone.now())
        super().save(*args, **kwargs)

    @property
    def children(self) -> ChildQuerySet:
        return Child.objects.filter(family__user=self)

    def family_called(self, label: str) -> Family:
        """An account is one family, whatever the label."""
        return Family.objects.get_or_create(user=self)[0]


class AccountSession(AbstractBaseSession):
    """A session that knows its account. Sessions hold the e-mail address, so erasure has to find them."""

    account_id = models.UUIDField(null=True, db_index=True)


class ApiKey(Record):
    """Only the key's digest is stored. The key is long and random, so a fast hash is enough."""

    name = models.CharField(max_length=MAX_KEY_NAME_LENGTH)
    prefix = models.CharField(max_length=12, editable=False, help_text="The key's first characters.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    last_used_at = models.DateTimeField(null=True, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    # A key stands in for `request.user`.
    is_authenticated = True
    is_staff = False

    class Meta:
        verbose_name = "API key"

    @classmethod
    def issue(cls, name: str) -> tuple["ApiKey", str]:
        """Create a key, and return it with the only copy of its secret."""
        key = cls(name=name)
        return key, key.rotate()

    @transaction.atomic
    def rotate(self) -> str:
        """Replace the secret, and return the only copy. Children belong to their key, so a new key would lose them."""
        if self.digest:
            self.revoke(now=timezone.now())
        secret = f"spk_{secrets.token_urlsafe(32)}"
        self.prefix, self.digest, self.revoked_at = secret[:12], self.digest_of(secret), None
        self.save()
        return secret

    @transaction.atomic
    def revoke(self, *, now: datetime) -> None:
        self.revoked_at = self.revoked_at or now
        self.save(update_fields=["revoked_at"])
        # The entry names the secret and not the key, whose next secret must go on working.
        JournalEntry.note(JournalEntry.Kind.REVOKED, [UUID(self.digest[:32])], at=self.revoked_at)

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()

    @property
    def children(self) -> ChildQuerySet:
        return Child.objects.filter(family__api_key=self)

    def family_called(self, label: str) -> Family:
        """The family with this label, or with no label a new family of one."""
        if not label:
            return Family.objects.create(api_key=self)
        return Family.objects.get_or_create(api_key=self, label=label)[0]


Owner = User | ApiKey


def child_of(owner: Owner, child_id: UUID) -> Child:
    """`owner.children.get(pk=child_id)`, which nearly every request needs."""
    return only(_owned_child(owner.pk, child_id, by=_field_for(owner)), Child)


def conversation_of(owner: Owner, conversation_id: UUID) -> Conversation:
    """With its child and family."""
    return only(_owned_conversation(owner.pk, conversation_id, by=_field_for(owner)), Conversation)


def _field_for(owner: Owner) -> str:
    return "api_key" if isinstance(owner, ApiKey) else "user"


@prepared
def _owned_child(owner_id: UUID, child_id: UUID, *, by: str) -> ChildQuerySet:
    return Child.objects.filter(pk=child_id, **{f"family__{by}": owner_id}).select_related("family")


@prepared
def _owned_conversation(owner_id: UUID, conversation_id: UUID, *, by: str) -> models.QuerySet[Conversation]:
    owned = Conversation.objects.filter(pk=conversation_id, **{f"child__family__{by}": owner_id})
    return owned.select_related("child__family")
