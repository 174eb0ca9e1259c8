from argparse import ArgumentParser
from datetime import datetime
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db.models import Q
from django.utils import timezone

from children.models import ApiKey
from children.models.accounts import MAX_KEY_NAME_LENGTH


class Command(BaseCommand):
    help = "Create an API key and print it as the last line; or list, revoke or rotate keys."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        action = parser.add_mutually_exclusive_group(required=True)
        action.add_argument("name", nargs="?", help="what to call the new key")
        action.add_argument("--list", action="store_true", help="show every key, with its last use")
        action.add_argument("--revoke", metavar="KEY", help="stop a key, given its name or prefix; its children stay")
        action.add_argument("--rotate", metavar="KEY", help="give a key a new secret; it keeps its children")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["list"]:
            self._list()
        elif options["revoke"] is not None:
            key = _find(options["revoke"])
            key.revoke(now=timezone.now())
            self.stdout.write(f"Revoked {key.prefix} ({key.name}).")
        elif options["rotate"] is not None:
            self._show(_find(options["rotate"]).rotate())
        else:
            self._show(ApiKey.issue(_checked(options["name"].strip()))[1])

    def _show(self, secret: str) -> None:
        # The advice goes elsewhere, so that KEY=$(spektra key NAME) works.
        self.stderr.write("Keep this key safe. It cannot be shown again.", style_func=str)
        self.stdout.write(secret)

    def _list(self) -> None:
        row = "{:14}{:18}{:18}{:18}{}".format
        self.stdout.write(row("PREFIX", "CREATED", "LAST USED", "REVOKED", "NAME"))
        for key in ApiKey.objects.order_by("created_at"):
            self.stdout.write(
                row(key.prefix, *map(_when, [key.created_at, key.last_used_at, key.revoked_at]), key.name)
            )


def _checked(name: str) -> str:
    if not 0 < len(name) <= MAX_KEY_NAME_LENGTH or not name.isprintable():
        raise CommandError(f"A key's name is 1 to {MAX_KEY_NAME_LENGTH} printable characters.")
    return name


def _find(wanted: str) -> ApiKey:
    keys = list(ApiKey.objects.filter(Q(name=_checked(wanted)) | Q(prefix=wanted) | Q(digest=ApiKey.digest_of(wanted))))
    if not keys:
        raise CommandError("No key has that name or prefix. `spektra key --list` shows them.")
    if len(keys) > 1:
        raise CommandError(f"Several keys have that name. Give a prefix: {', '.join(key.prefix for key in keys)}.")
    return keys[0]


def _when(moment: datetime | None) -> str:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M}" if moment else "-"
