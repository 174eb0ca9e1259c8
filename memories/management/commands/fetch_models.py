from typing import Any

from django.core.management.base import BaseCommand

from memories import meaning


class Command(BaseCommand):
    help = "Download the sentence-embedding model, unless it is already here."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        meaning.fetch()
