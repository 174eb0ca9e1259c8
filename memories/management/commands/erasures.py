import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from django.utils import timezone

from children.models import ConsentAnswer
from memories import consent, erasure, journal
from memories.models import ErasureReceipt


class Command(BaseCommand):
    help = "Print erasures and withdrawals of consent as lines of JSON, or apply such lines to a restored database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("export")
        actions.add_parser("apply").add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["action"] == "export":
            for records in (ConsentAnswer.objects.filter(given=False), ErasureReceipt.objects.all()):
                for record in records.order_by("created_at").iterator():
                    self.stdout.write(journal.line_for(record))
            return
        lines = dict.fromkeys(filter(str.strip, options["file"].read_text().splitlines()))
        for entry in map(json.loads, lines):
            if "withdrawn_at" in entry:
                consent.withdraw_again(entry, now=timezone.now())
            else:
                erasure.erase_again(entry)
        self.stdout.write(f"Applied {len(lines)} erasures and withdrawals of consent.")
