from typing import Any

from django.core.management.base import BaseCommand

from memories import tasks


class Command(BaseCommand):
    help = "Remove for good the memories that were deleted 90 days ago or more. Beat does this every night."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Purged {tasks.purge()} memories.")
