from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from memories.demo import filling

SIGN_INS: dict[str, dict[str, Any]] = {
    "Parent": {"email": "parent@demo.example"},
    "Reviewer": {"email": "reviewer@demo.example", "is_staff": True, "group": "Reviewers"},
    "Privacy officer": {"email": "privacy@demo.example", "is_staff": True, "group": "Privacy officers"},
    "Administrator": {"email": "admin@demo.example", "is_staff": True, "is_superuser": True},
}


class Command(BaseCommand):
    help = "Fill the demo with invented families, unless they are there already, and print new sign-ins."

    def handle(self, *args: Any, **options: Any) -> None:
        if settings.DATA_FOLDER.name != "demo" or not settings.LOOPBACK_ONLY:
            raise CommandError("This prints an administrator's password, so it runs only in `spektra up --demo`.")
        for family in filling.families():
            filling.add_family(family, now=timezone.now())
        self.stdout.write("Everyone in the demo is invented. These passwords last until the next start:")
        for role, account in SIGN_INS.items():
            self.stdout.write(f"  {role + ':':17}{account['email']:23}{filling.new_password(**account)}")
