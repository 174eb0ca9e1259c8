from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from children import journal
from children.models import User
from memories import replaying


class Command(BaseCommand):
    help = "Print the journal of all that a restore must not undo, as lines of JSON, or apply such lines again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("export")
        actions.add_parser("apply").add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["action"] == "export":
            for line in replaying.lines():
                self.stdout.write(line)
            return
        try:
            lines = dict.fromkeys(journal.read(options["file"]))
        except ValueError as error:
            raise CommandError(str(error)) from None
        replaying.apply(lines, now=timezone.now())
        self.stdout.write(f"Applied {len(lines)} entries of the journal.")
        if count := User.objects.filter(password__startswith=UNUSABLE_PASSWORD_PREFIX).count():
            self.stdout.write(f"Accounts whose owners must now reset their password: {count}.")
