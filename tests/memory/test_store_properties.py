"""Whatever happens to a child's memories, and in whatever order it is told, the store's promises hold."""

from datetime import timedelta
from itertools import count

from django.db import transaction
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from children.models import User
from memories import policy, recall, store, timeline
from memories.vocabulary import State
from tests.helpers import add_child, facts, learn

SCHOOLS = ["Attends Oakfield", "Attends Brookside", "Attends Elmfield"]
# Each inner list says one thing in different words.
DIAGNOSES = [["Has autism", "Is autistic", "Has ASD"], ["Has ADHD"], ["Has dyslexia"]]
WORDINGS = {fact: group for group in [*DIAGNOSES, *([school] for school in SCHOOLS)] for fact in group}


class Store(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.parent = User.objects.create_user("parent@example.com")
        self.child = add_child(self.parent)
        self.sibling = add_child(self.parent, "Tom")
        learn(self.sibling, SCHOOLS[0], "school")
        self.start, self.ticks = timezone.now(), count(1)

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def pick(self, data, **conditions):
        rows = list(self.child.memories.filter(**conditions).order_by("fact"))
        return data.draw(st.sampled_from(range(len(rows))).map(rows.__getitem__))

    def hear(self, fact, at=None):
        learn(self.child, fact, "school" if fact in SCHOOLS else "diagnosis", at=at)

    @rule(fact=st.sampled_from(sorted(WORDINGS)))
    def what_is_said_now_is_remembered_and_replaces_only_a_school(self, fact):
        before = set(facts(self.child))
        self.hear(fact)
        after = set(facts(self.child))
        assert after & set(WORDINGS[fact])
        assert before - after <= (set(SCHOOLS) if fact in SCHOOLS else set())

    @rule(fact=st.sampled_from(sorted(WORDINGS)), days=st.integers(1, 900))
    def an_import_neither_overrides_newer_news_nor_revives_a_deletion(self, fact, days):
        at = self.start - timedelta(days=days, seconds=next(self.ticks))
        newer = set(self.child.memories.active().filter(confirmed_at__gt=at).values_list("fact", flat=True))
        deleted = self.child.memories.filter(fact__in=WORDINGS[fact], deleted_at__isnull=False).exists()
        before = set(facts(self.child))
        self.hear(fact, at)
        after = set(facts(self.child))
        assert newer <= after
        self.child.refresh_from_db()
        if deleted or self.child.purged_up_to:
            assert after == before

    @precondition(lambda self: self.child.memories.filter(deleted_at=None).exists())
    @rule(data=st.data())
    def forgetting_removes_one_and_revives_none(self, data):
        memory, before = self.pick(data, deleted_at=None), set(facts(self.child))
        store.forget(memory, by=self.parent, now=timezone.now())
        assert set(facts(self.child)) == before - {memory.fact}

    @precondition(lambda self: self.child.memories.filter(deleted_at__isnull=False).exists())
    @rule(data=st.data())
    def restoring_undeletes(self, data):
        memory = self.pick(data, deleted_at__isnull=False)
        assert store.restore(memory, by=self.parent, now=timezone.now()).state != State.DELETED

    @precondition(lambda self: self.child.memories.active().exists())
    @rule(data=st.data())
    def confirming_makes_fresh(self, data):
        now = timezone.now()
        assert not store.confirm(self.pick(data, is_active=True), by=self.parent, now=now).is_stale_at(now)

    @rule()
    def forgetting_all_leaves_none(self):
        held = self.child.memories.filter(deleted_at=None).count()
        assert store.forget_all(self.child, by=self.parent, now=timezone.now()) == held

    @rule()
    def the_purge_takes_deleted_rows_only(self):
        kept = set(self.child.memories.filter(deleted_at=None))
        store.purge(now=timezone.now() + policy.RESTORABLE_FOR)
        assert set(self.child.memories.all()) == kept

    @invariant()
    def one_school_at_most_and_each_fact_once(self):
        active = facts(self.child)
        assert all(sum(fact in group for fact in active) <= 1 for group in [SCHOOLS, *DIAGNOSES])

    @invariant()
    def the_context_holds_the_active_and_the_timeline_the_undeleted(self):
        rows = list(self.child.memories.all())
        context = recall.context_for(self.child, now=timezone.now())
        assert set(context.memory_ids) == {row.pk for row in rows if row.is_active}
        steps = {step.memory_id for step in timeline.steps_of(self.child)}
        assert steps == {row.pk for row in rows if not row.deleted_at}

    @invariant()
    def the_sibling_is_untouched(self):
        assert facts(self.sibling) == [SCHOOLS[0]]


def test_the_store_keeps_its_promises_in_any_order(db):
    run_state_machine_as_test(Store, settings=settings(max_examples=20, stateful_step_count=20))
