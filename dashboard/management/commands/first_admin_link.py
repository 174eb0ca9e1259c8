from typing import Any

from django.core.management.base import BaseCommand

from dashboard import first_admin


class Command(BaseCommand):
    help = "Print a one-time link that creates the first administrator, or nothing if there is one."

    def handle(self, *args: Any, **options: Any) -> None:
        if link := first_admin.link():
            self.stdout.write(f"Create the first administrator (this link works once, within 24 hours):\n{link}")
