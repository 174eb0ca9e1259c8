import re
from io import StringIO

import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError, call_command
from django.db.models import F
from django.utils import timezone

from children.models import Message, Reading, User
from dashboard import statistics
from memories.models import Memory, MemoryEvent
from memories.vocabulary import Category


def fill():
    output = StringIO()
    call_command("demo", stdout=output)
    return re.findall(r"  (.+): +(\S+) +(\S+)", output.getvalue())


def test_the_demo_learns_its_families_once_and_prints_sign_ins_that_work(db, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path / "demo"
    first = fill()
    learned = set(Memory.objects.values_list("pk", flat=True))
    assert not Message.objects.filter(reading__in=[Reading.UNREAD, Reading.FAILED]).exists()
    assert not Memory.objects.filter(origin=None).exists()
    assert set(Memory.objects.active().values_list("category", flat=True)) == set(Category)
    assert sum(map(bool, statistics.learned_by_week(timezone.now()).values())) >= 10
    learnings = MemoryEvent.objects.filter(kind=MemoryEvent.Kind.LEARNED)
    assert not learnings.exclude(recorded_at=F("memory__created_at")).exists()
    assert Memory.objects.stale(timezone.now()).exists()
    assert Memory.objects.filter(fact__contains="Oakfield", is_active=False).exists()

    people = {role: authenticate(email=email, password=password) for role, email, password in fill()}
    assert set(Memory.objects.values_list("pk", flat=True)) == learned
    assert authenticate(email=first[0][1], password=first[0][2]) is None
    assert people["Parent"].children.count() == 2
    assert {role for role, user in people.items() if user.has_perm("memories.review_memory")} == {
        "Reviewer",
        "Administrator",
    }
    assert people["Privacy officer"].has_perm("children.erase_child")


def test_the_demo_refuses_a_real_site(db):
    with pytest.raises(CommandError, match="only in"):
        fill()
    assert not User.objects.exists()
