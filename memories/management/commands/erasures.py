from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from memories import erasure
from memories.models import ErasureReceipt


class Command(BaseCommand):
    help = "Print every erasure as a line of JSON, or apply such lines again to a restored database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("export")
        actions.add_parser("apply").add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["action"] == "export":
            for receipt in ErasureReceipt.objects.order_by("created_at").iterator():
                self.stdout.write(erasure.journal_line(receipt))
            return
        lines = dict.fromkeys(filter(str.strip, options["file"].read_text().splitlines()))
        for line in lines:
            erasure.erase_again(line)
        self.stdout.write(f"Applied {len(lines)} erasures.")
