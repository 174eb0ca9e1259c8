"""How django-allauth fits this site.

An address that nobody has confirmed may be a typing slip, and so a stranger's. allauth would let its holder confirm it
or reset the password through it. Here neither opens an account that holds a child's data.
"""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import AddEmailForm
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from children.models import User

GAVE_PASSWORD_FOR = "gave_password_for"
SIGN_IN_FIRST = "To confirm this address, sign in first in this browser. Then open the link in the e-mail again."


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": "That e-mail address and password don’t match. Check them and try again.",
        "email_taken": "There is already an account with this e-mail address.",
        "duplicate_email": "This account already has that e-mail address.",
    }

    def should_send_confirmation_mail(self, request: HttpRequest, email_address: EmailAddress, signup: bool) -> bool:
        return settings.HAS_MAIL_SERVER

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        # With no mail server the link goes to a folder that only the operator can read.
        reaches_the_owner = has_confirmed_address(user) or not settings.HAS_MAIL_SERVER
        if email.lower() == user.email and (reaches_the_owner or not user.children.exists()):
            super().send_password_reset_mail(user, email, context)

    def respond_email_verification_sent(self, request: HttpRequest, user: User | None) -> HttpResponse:
        # An account from before the site had a mail server cannot sign in until its address is confirmed.
        request.session[GAVE_PASSWORD_FOR] = str(user.pk) if user else None
        return super().respond_email_verification_sent(request, user)

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        owner = email_address.user
        is_owner = request.user == owner or request.session.get(GAVE_PASSWORD_FOR) == str(owner.pk)
        if not is_owner and (email_address.email != owner.email or owner.children.exists()):
            messages.warning(request, SIGN_IN_FIRST)
            return False
        return super().confirm_email(request, email_address)


class ChangeAddressForm(AddEmailForm):
    """A new address waits to be confirmed only where it can be, and a confirmed one serves meanwhile."""

    @property
    def is_immediate(self) -> bool:
        return not (settings.HAS_MAIL_SERVER and has_confirmed_address(self.user))

    def clean_email(self) -> str:
        email = super().clean_email()
        if self.is_immediate and User.objects.filter(email=email).exists():
            raise AccountAdapter().validation_error("email_taken")
        return email

    @transaction.atomic
    def save(self, request: HttpRequest) -> EmailAddress:
        if not self.is_immediate:
            return super().save(request)
        self.user.email = self.cleaned_data["email"]
        self.user.save(update_fields=["email"])
        messages.success(request, "Your e-mail address has been changed.")
        EmailAddress.objects.filter(user=self.user).delete()
        return EmailAddress.objects.create(user=self.user, email=self.user.email, primary=True)


def has_confirmed_address(user: User) -> bool:
    return EmailAddress.objects.filter(user=user, email=user.email, verified=True).exists()


def display_name(user: User) -> str:
    return user.email
