"""A command and not a page: an administrator's stolen session must not be able to weaken anyone's sign-in."""

from argparse import ArgumentParser
from typing import Any

from allauth.mfa.models import Authenticator
from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from children.models import AccountSession, User
from dashboard.models import AuditEntry


class Command(BaseCommand):
    help = "Remove an account's authenticator app and recovery codes, and sign it out everywhere. Check who is asking."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("address", help="the e-mail address of the account")
        parser.add_argument("--by", required=True, help="the administrator to name in the audit log")

    @transaction.atomic
    def handle(self, *args: Any, address: str, by: str, **options: Any) -> None:
        administrator = User.objects.filter(email=by.lower(), is_superuser=True, is_active=True).first()
        if administrator is None:
            raise CommandError(f"{by} is not an administrator's address.")
        account = User.objects.filter(email=address.lower()).first()
        if account is None:
            raise CommandError(f"No account has the address {address}.")
        if not Authenticator.objects.filter(user=account).delete()[0]:
            raise CommandError(f"{address} has no two-step sign-in to reset.")
        AccountSession.objects.filter(account_id=account.pk).delete()  # the lost phone may be signed in
        children = account.children.values_list("pk", flat=True)
        AuditEntry.record(AuditEntry.Action.RESET_SECOND_FACTOR, by=administrator, children=children, on=account.pk)
        self.stdout.write(f"{address} is signed out. They sign in with their password, and set up their app again.")
