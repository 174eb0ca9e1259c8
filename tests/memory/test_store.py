from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import IntegrityError, connection
from django.utils import timezone

from children.errors import BadValueError, WrongStateError
from memories import consent, store, timeline
from memories.extraction import pipeline
from memories.models import Memory
from memories.vocabulary import StaleReason, State
from tests.helpers import add_child, days_ago, extracting, facts, learn, send, tell, write
from tests.mock_model import fact


@pytest.fixture
def now_by(parent):
    """The arguments that every verb takes, as of the moment of the call."""
    return lambda: {"by": parent, "now": timezone.now()}


def fresh(memory):
    return Memory.objects.get(pk=memory.pk)


def test_a_new_school_replaces_the_old_one_and_links_to_it(child):
    old = learn(child, "Attends Oakfield", "school", at=days_ago(9))
    new = learn(child, "Attends Brookside", "school")
    assert (fresh(old).state, new.state, new.supersedes_id) == (State.SUPERSEDED, State.ACTIVE, old.pk)


def test_a_return_reactivates_its_row_and_is_a_third_step(child):
    first = learn(child, "Attends Oakfield", "school", at=days_ago(9))
    between = learn(child, "Attends Brookside", "school", at=days_ago(5))
    again = learn(child, "Attends Oakfield", "school")
    assert (again.pk, again.supersedes_id, facts(child)) == (first.pk, between.pk, ["Attends Oakfield"])
    assert [step.memory_id for step in timeline.steps_of(child)] == [first.pk, between.pk, first.pk]


def test_older_evidence_is_stored_as_superseded(child):
    learn(child, "Attends Brookside", "school")
    assert learn(child, "Attends Oakfield", "school", at=days_ago(400)).state == State.SUPERSEDED
    assert write(child, "Attends Elmfield Primary", "school", at=days_ago(800)).state == State.SUPERSEDED
    assert facts(child) == ["Attends Brookside"]


def test_resent_history_does_not_revive_a_school_whose_successor_was_deleted(child, now_by):
    learn(child, "Attends Oakfield", "school", at=days_ago(9))
    store.forget(learn(child, "Attends Brookside", "school", at=days_ago(5)), **now_by())
    learn(child, "Attends Oakfield", "school", at=days_ago(8))
    learn(child, "Attends Elmfield", "school", at=days_ago(50))
    assert facts(child) == []


def test_older_evidence_in_other_words_does_not_revive_what_has_ended(child, parent):
    therapy = learn(child, "Has weekly speech therapy", "provision", at=days_ago(9))
    ended = store.end(therapy, by=parent, now=days_ago(2))
    assert learn(child, "Gets SALT every week", "provision", at=days_ago(5)) == ended
    assert (facts(child), child.memories.count()) == ([], 1)


def test_a_repeat_a_year_later_is_one_row_fresh_again(child):
    first = learn(child, "SENCO is Mr Okafor", "professional", at=days_ago(400))
    assert first.is_stale_at(timezone.now())
    assert not learn(child, "SENCO is Mr Okafor", "professional").is_stale_at(timezone.now())
    assert child.memories.count() == 1


def test_an_older_repeat_does_not_age_a_memory(child):
    recent = learn(child, "SENCO is Mr Okafor", "professional")
    assert learn(child, "SENCO is Mr Okafor", "professional", at=days_ago(400)).confirmed_at == recent.confirmed_at


def test_a_move_makes_the_old_senco_stale_until_confirmed(child, now_by):
    learn(child, "Attends Oakfield", "school", at=days_ago(20))
    senco = learn(child, "SENCO is Mrs Okoro", "professional", at=days_ago(20))
    learn(child, "Paediatrician is Dr Amin", "professional", at=days_ago(20))
    learn(child, "Attends Brookside", "school", at=days_ago(1))
    stale = child.memories.stale(timezone.now())
    assert [(memory.pk, memory.stale_reason) for memory in stale] == [(senco.pk, StaleReason.CHANGED_SCHOOL)]
    store.confirm(senco, **now_by())
    assert not child.memories.stale(timezone.now()).exists()


def test_deleting_a_wrongly_learned_move_makes_the_senco_fresh_again(child, now_by):
    learn(child, "Attends Oakfield", "school", at=days_ago(20))
    learn(child, "SENCO is Mrs Okoro", "professional", at=days_ago(20))
    move = store.forget(learn(child, "Attends Brookside", "school", at=days_ago(1)), **now_by())
    assert not child.memories.stale(timezone.now()).exists()
    store.restore(move, **now_by())
    assert child.memories.stale(timezone.now()).get().fact == "SENCO is Mrs Okoro"


def test_undated_messages_in_one_batch_count_in_their_order(model, child):
    model.will_extract(
        fact("Class teacher is Mrs Lee", "professional", "class teacher is Mrs Lee"),
        fact("Class teacher is Mr Hill", "professional", "class teacher is now Mr Hill"),
    )
    tell(child, "Her class teacher is Mrs Lee.", "Her class teacher is now Mr Hill.")
    assert facts(child) == ["Class teacher is Mr Hill"]


def test_a_direct_write_supersedes_nothing(child):
    write(child, "Attends Oakfield", "school", at=days_ago(5))
    write(child, "Attends Brookside", "school")
    assert len(facts(child)) == 2


@pytest.mark.parametrize("text", ["Call mum on 07700 900412", "Email is a@example.com", " . "])
def test_a_direct_write_or_correction_refuses_private_details_and_emptiness(child, now_by, text):
    memory = write(child, "Loves trains")
    with pytest.raises(BadValueError):
        write(child, text)
    with pytest.raises(BadValueError):
        store.correct(memory, fact=text, **now_by())
    assert facts(child) == ["Loves trains"]


def test_postgresql_refuses_a_second_row_with_one_hash(child):
    memory = write(child, "Loves trains")
    with pytest.raises(IntegrityError):
        Memory.objects.create(child=child, category="preference", fact="x", fact_hash=memory.fact_hash, is_active=False)


@pytest.mark.django_db(transaction=True)
def test_eight_workers_storing_one_fact_leave_one_row(model, child):
    conversations = [child.conversations.create() for _ in range(8)]
    together = Barrier(8)
    for conversation in conversations:
        send(conversation, "She has dyslexia")
        model.will(extracting(fact("Has dyslexia", "diagnosis", "has dyslexia"), after=together.wait))

    def work(conversation):
        try:
            return pipeline.drain(conversation.pk)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as workers:
        assert set(workers.map(work, conversations)) == {pipeline.Progress.DONE}
    assert (child.memories.count(), child.candidates.count()) == (1, 8)


class TestForgetting:
    def test_a_deleted_fact_does_not_return_from_a_back_dated_source_in_any_wording(self, child, now_by):
        store.forget(learn(child, "Is autistic", "diagnosis"), **now_by())
        learn(child, "Has ASD", "diagnosis", at=days_ago(3))
        with pytest.raises(WrongStateError):
            write(child, "Has a diagnosis of autism", at=days_ago(3))
        assert facts(child) == []

    def test_a_deleted_fact_returns_when_the_parent_says_it_again(self, child, now_by):
        memory = store.forget(learn(child, "Has dyslexia", "diagnosis"), **now_by())
        assert learn(child, "Has dyslexia", "diagnosis").pk == memory.pk
        assert facts(child) == ["Has dyslexia"]

    def test_deleting_blanks_the_quotes_that_overlap_its_own(self, model, child, now_by):
        model.will_extract(
            fact("Has dyslexia", "diagnosis", "has dyslexia"),
            fact("Has ADHD", "diagnosis", "dyslexia and ADHD"),
            fact("Loves trains", "preference", "loves trains"),
        )
        tell(child, "She has dyslexia and ADHD. She loves trains")
        store.forget(child.memories.get(fact="Has dyslexia"), **now_by())
        assert dict(child.memories.active().values_list("fact", "quote")) == {
            "Has ADHD": "",
            "Loves trains": "loves trains",
        }

    def test_deleting_all_counts_superseded_rows_and_spares_a_sibling(self, parent, child, now_by):
        brother = add_child(parent, "Tom", "he")
        write(brother, "Loves trains")
        for number in range(150):
            Memory.objects.create(child=child, category="history", fact_hash=number, is_active=number % 3 > 0)
        assert store.forget_all(child, **now_by()) == 150
        assert not child.memories.filter(deleted_at=None).exists()
        assert facts(brother) == ["Loves trains"]

    def test_restoring_returns_a_row_to_its_earlier_state(self, child, now_by):
        old = learn(child, "Attends Oakfield", "school", at=days_ago(9))
        new = learn(child, "Attends Brookside", "school")
        store.forget_all(child, **now_by())
        assert store.restore(old, **now_by()).state == State.SUPERSEDED
        assert store.restore(new, **now_by()).state == State.ACTIVE

    def test_a_restored_row_yields_to_newer_news(self, child, now_by):
        old = store.forget(learn(child, "Attends Oakfield", "school", at=days_ago(9)), **now_by())
        learn(child, "Attends Brookside", "school")
        assert store.restore(old, **now_by()).state == State.SUPERSEDED

    def test_a_restored_row_replaces_older_evidence_that_came_meanwhile(self, child, now_by):
        new = store.forget(learn(child, "Attends Brookside", "school"), **now_by())
        learn(child, "Attends Oakfield", "school", at=days_ago(400))
        store.restore(new, **now_by())
        assert facts(child) == ["Attends Brookside"]

    def test_undoing_a_deletion_retires_nothing_that_stood_beside_it(self, child, now_by):
        write(child, "Attends Oakfield", "school")
        store.restore(store.forget(write(child, "Attends Brookside", "school"), **now_by()), **now_by())
        assert len(facts(child)) == 2

    def test_a_restored_quote_does_not_show_a_fact_that_is_still_deleted(self, model, child, now_by):
        model.will_extract(*(fact(f"Has {name}", "diagnosis", "autism and ADHD") for name in ("autism", "ADHD")))
        tell(child, "She has autism and ADHD")
        autism, _ = (store.forget(child.memories.get(fact=f"Has {name}"), **now_by()) for name in ("autism", "ADHD"))
        assert (autism.quote, store.restore(autism, **now_by()).quote) == ("autism and ADHD", "")

    def test_deleting_a_conversation_takes_what_it_taught_about_a_sibling(self, parent, child, now_by):
        brother = add_child(parent, "Tom", "he")
        store.move(learn(child, "Has ADHD", "diagnosis"), to=brother, **now_by())
        store.forget_thread(child.conversations.get(), memories_too=True, **now_by())
        assert facts(brother) == []

    def test_the_purge_takes_only_what_was_deleted_ninety_days_ago(self, parent, child, monkeypatch):
        monkeypatch.setattr("memories.store.forgetting.PURGE_BATCH", 2)
        deleted_at = days_ago(90)
        for text in ("Loves trains", "Loves cats", "Loves Lego"):
            store.forget(write(child, text), by=parent, now=deleted_at)
        store.forget(write(child, "Has dyslexia"), by=parent, now=days_ago(89))
        write(child, "Has ADHD")
        assert store.purge(now=timezone.now()) == 3
        assert sorted(child.memories.values_list("fact", flat=True)) == ["Has ADHD", "Has dyslexia"]
        child.refresh_from_db()
        assert child.purged_up_to == deleted_at

    def test_after_a_purge_an_older_source_can_only_ask(self, parent, child):
        store.forget(write(child, "Has dyslexia"), by=parent, now=days_ago(100))
        store.purge(now=timezone.now())
        learn(child, "Has dyslexia", "diagnosis", at=days_ago(200))
        assert (facts(child), child.candidates.waiting().get().reason) == ([], "before_purge")


class TestCorrecting:
    def test_new_wording_deletes_the_row_and_adds_another(self, child, now_by):
        wrong = write(child, "Has dyslexia", "diagnosis", tags=["school"])
        right = store.correct(wrong, fact="Awaiting a dyslexia assessment", **now_by())
        assert (fresh(wrong).state, right.state) == (State.DELETED, State.ACTIVE)
        assert (right.status, right.tags) == ("pending", ["school"])

    def test_changing_only_the_case_keeps_the_row(self, child, now_by):
        memory = write(child, "has adhd")
        assert store.correct(memory, fact="Has ADHD", **now_by()).pk == memory.pk
        assert facts(child) == ["Has ADHD"]

    def test_correcting_back_reactivates_the_first_row(self, child, now_by):
        first = write(child, "In Year 4")
        second = store.correct(first, fact="In Year 5", **now_by())
        assert store.correct(second, fact="In Year 4", **now_by()).pk == first.pk
        assert facts(child) == ["In Year 4"]

    def test_a_corrected_past_school_stays_in_the_past(self, child, now_by):
        old = learn(child, "Attends Oakfeild", "school", at=days_ago(9))
        learn(child, "Attends Brookside", "school")
        assert store.correct(old, fact="Attends Oakfield", **now_by()).state == State.SUPERSEDED

    def test_a_correction_keeps_its_place_on_the_timeline(self, child, now_by):
        said_at = days_ago(300)
        store.correct(learn(child, "Attends Oakfeild", "school", at=said_at), fact="Attends Oakfield", **now_by())
        assert [(step.memory.fact, step.happened_at) for step in timeline.steps_of(child)] == [
            ("Attends Oakfield", said_at)
        ]

    def test_an_ended_fact_stays_on_the_timeline_and_can_be_resumed(self, child, now_by):
        memory = store.end(learn(child, "Has weekly OT", "provision"), **now_by())
        assert (facts(child), timeline.steps_of(child).count()) == ([], 1)
        assert store.resume(memory, **now_by()).is_active

    def test_a_replaced_fact_cannot_be_resumed(self, child, now_by):
        old = learn(child, "Attends Oakfield", "school", at=days_ago(9))
        learn(child, "Attends Brookside", "school")
        with pytest.raises(WrongStateError):
            store.resume(old, **now_by())

    def test_a_fact_moves_only_to_a_sibling(self, keyed, parent, child, now_by):
        brother, memory = add_child(parent, "Tom", "he"), learn(child, "Has ADHD", "diagnosis", at=days_ago(9))
        with pytest.raises(BadValueError):
            store.move(memory, to=add_child(keyed.key), **now_by())
        moved = store.move(store.correct(memory, tags=["clinic"], **now_by()), to=brother, **now_by())
        assert (facts(child), facts(brother)) == ([], ["Has ADHD"])
        assert (moved.quote, moved.confirmed_at, moved.tags) == (memory.quote, memory.confirmed_at, ["clinic"])


class TestCandidates:
    def test_accepting_reconciles_as_of_the_source_and_drops_the_text(self, child, now_by):
        learn(child, "Attends Oakfield", "school", at=days_ago(9), doubt="unsure")
        learn(child, "Attends Brookside", "school")
        candidate = child.candidates.waiting().get()
        assert store.accept(candidate, **now_by()).state == State.SUPERSEDED
        assert not child.candidates.exclude(fact="", quote="").exists()
        with pytest.raises(WrongStateError):
            store.reject(candidate)

    def test_the_parent_is_asked_once_and_then_once_for_three_memories(self, child):
        for text in ("Loves trains", "Loves cats"):
            learn(child, text, "preference", doubt="unsure")
        assert child.candidates.waiting().count() == 1
        for text in ("Has ADHD", "Has dyslexia", "Has asthma"):
            learn(child, text, "diagnosis")
        learn(child, "Loves Lego", "preference", doubt="unsure")
        assert child.candidates.waiting().count() == 2

    def test_a_sibling_s_fact_waits_for_them_only_with_their_consent(self, parent, child):
        tom, ann = add_child(parent, "Tom", "he"), add_child(parent, "Ann", consent=False)
        for sibling in (tom, ann):
            learn(child, "Has ADHD", "diagnosis", doubt="sibling", sibling_id=sibling.pk)
        assert [one.candidates.waiting().count() for one in (child, tom, ann)] == [0, 1, 0]
        consent.answer(child, given=False, now=timezone.now())
        assert not tom.candidates.exists()

    def test_deleting_a_memory_drops_the_candidate_that_matches_it(self, child, now_by):
        learn(child, "Is autistic", "diagnosis", doubt="unsure")
        store.forget(write(child, "Has autism"), **now_by())
        assert not child.candidates.waiting().exists()

    def test_a_question_is_asked_once_but_a_different_fact_is_another_question(self, parent, child):
        tom = add_child(parent, "Tom", "he")
        for text in ("Awaiting an ADHD assessment", "Has ADHD", "Has a diagnosis of ADHD"):
            learn(child, text, "diagnosis", doubt="sibling", sibling_id=tom.pk)
        assert sorted(one.fact for one in tom.candidates.waiting()) == ["Awaiting an ADHD assessment", "Has ADHD"]

    def test_a_candidate_waits_for_ninety_days(self, child):
        learn(child, "Has ADHD", "diagnosis", doubt="unsure")
        store.purge(now=timezone.now() + timedelta(days=89))
        assert child.candidates.get().fact == "Has ADHD"
        store.purge(now=timezone.now() + timedelta(days=90))
        assert child.candidates.get().fact == ""
