from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from children.models import ApiKey


class Command(BaseCommand):
    help = "Create an API key, and print it as the last line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(ApiKey.issue(options["name"])[1])
