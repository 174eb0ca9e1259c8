"""A slip that has been stored by the time that the parent corrects it. The model here is scripted."""

import pytest
from django.utils import timezone

from children.models import JournalEntry
from memories import store, timeline
from memories.extraction import pipeline
from memories.models import ProfileLine
from tests.helpers import add_child, days_ago, facts, owner_of, send, tell, write
from tests.mock_model import fact

pytestmark = pytest.mark.usefixtures("model")


@pytest.fixture
def says(model, child):
    """The parent sends one message, in which the model finds one fact."""

    def say(text, labelled, *, at=None, **more):
        category, wording = labelled.split(": ")
        model.will_extract(fact(wording, category, text, **more))
        return tell(child, text, at=at)

    return say


def story(child):
    return sorted(step.memory.fact for step in timeline.steps_of(child))


def questions(child):
    return list(child.candidates.waiting().values_list("fact", "reason"))


def test_a_plain_slip_leaves_no_trace_and_no_question(says, child):
    says("she's in year 4", "school: In Year 4")
    says("sorry, year 5", "school: In Year 5")
    assert (facts(child), story(child), questions(child)) == (["In Year 5"], ["In Year 5"], [])
    assert (child.memories.count(), child.memories.get().supersedes) == (1, None)


def test_the_same_words_days_later_are_a_change(says, child):
    says("she's in year 4", "school: In Year 4", at=days_ago(3))
    says("sorry, year 5", "school: In Year 5")
    assert (facts(child), story(child)) == (["In Year 5"], ["In Year 4", "In Year 5"])


def test_a_likely_slip_becomes_a_question_that_can_bring_it_back(says, child):
    says("she takes baclofen", "provision: Takes baclofen")
    says("wait no, wrong box. It is clobazam", "provision: Takes clobazam")
    assert (facts(child), questions(child)) == (["Takes clobazam"], [("Takes baclofen", "taken_back")])

    back = store.accept(child.candidates.waiting().get(), by=owner_of(child), now=timezone.now())
    assert (back.quote, facts(child)) == ("she takes baclofen", ["Takes baclofen", "Takes clobazam"])


def test_the_question_is_asked_however_many_others_have_been(says, child):
    says("she likes trains", "preference: Likes trains", confidence=0.5)
    says("she takes baclofen", "provision: Takes baclofen")
    says("wait no, wrong box. It is clobazam", "provision: Takes clobazam")
    assert ("Takes baclofen", "taken_back") in questions(child)


@pytest.mark.parametrize(
    ("second", "active"),
    [("I meant sesame", ["Is allergic to sesame"]), ("and sesame", ["Is allergic to egg", "Is allergic to sesame"])],
)
def test_a_model_may_withdraw_a_diagnosis_only_if_the_parent_owns_to_a_slip(says, child, second, active):
    says("she is allergic to egg", "diagnosis: Is allergic to egg")
    says(second, "diagnosis: Is allergic to sesame", replaces=[1])
    assert facts(child) == active


def test_what_the_slip_replaced_comes_back(says, child):
    write(child, "Attends Oakfield", "school", at=days_ago(200))
    write(child, "SENCO is Mr Bell", "professional", at=days_ago(200))
    says("she goes to Brookside", "school: Attends Brookside")
    says("sorry, she goes to Oakfield", "school: Attends Oakfield")
    assert facts(child) == story(child) == ["Attends Oakfield", "SENCO is Mr Bell"]
    assert not child.memories.stale(timezone.now()).exists()  # as the SENCO would be after a move


def test_a_slip_that_was_once_true_stays_in_the_past(says, child):
    says("she goes to Brookside", "school: Attends Brookside", at=days_ago(400))
    says("she goes to Oakfield now", "school: Attends Oakfield", at=days_ago(200))
    before = child.memories.values("is_active", "superseded_at", "confirmed_at", "origin").get(fact="Attends Brookside")
    says("she's at Brookside", "school: Attends Brookside")
    says("sorry, she's at Oakfield", "school: Attends Oakfield")
    assert (facts(child), story(child)) == (["Attends Oakfield"], ["Attends Brookside", "Attends Oakfield"])
    assert child.memories.values(*before).get(fact="Attends Brookside") == before


@pytest.mark.parametrize(
    "touch",
    [
        lambda memory, by: store.confirm(memory, by=by, now=timezone.now()),
        lambda memory, by: store.correct(memory, tags=["meds"], by=by, now=timezone.now()),
        lambda memory, by: ProfileLine.objects.create(memory=memory, section="support", text="I take baclofen"),
    ],
    ids=["confirmed", "edited", "on the profile"],
)
def test_a_memory_that_the_parent_has_touched_is_left(says, child, touch):
    says("she takes baclofen", "provision: Takes baclofen")
    touch(child.memories.get(), owner_of(child))
    says("wait no, wrong box. It is clobazam", "provision: Takes clobazam")
    assert facts(child) == ["Takes baclofen", "Takes clobazam"]


def test_a_memory_from_another_conversation_is_no_slip(says, model, child):
    says("she takes baclofen", "provision: Takes baclofen")
    model.will_extract(fact("Takes clobazam", "provision", "It is clobazam", replaces=[1]))
    send(other := child.conversations.create(), "wait no, wrong box. It is clobazam")
    pipeline.drain(other.pk)
    assert facts(child) == ["Takes baclofen", "Takes clobazam"]


def test_a_correction_of_something_else_takes_nothing_back(says, child):
    says("she has epilepsy", "diagnosis: Has epilepsy")
    tell(child, "can you draft the letter for today")
    tell(child, "I meant tomorrow, sorry")
    says("just checked the letter and she has dyspraxia", "diagnosis: Has dyspraxia")
    assert (facts(child), questions(child)) == (["Has dyspraxia", "Has epilepsy"], [])


def test_a_typing_error_is_in_the_last_message_only(says, child):
    says("she has epilepsy", "diagnosis: Has epilepsy")
    tell(child, ("assistant", "Anything else?"))
    says("she has dyslexia", "diagnosis: Has dyslexia")
    says("sorry, dysgraphia, autocorrect", "diagnosis: Has dysgraphia")
    assert (facts(child), questions(child)) == (["Has dysgraphia", "Has epilepsy"], [])


@pytest.mark.parametrize(
    "news", ["Sorry for the slow reply. They have cut her 1:1 to 15 hours", "Actually her 1:1 is now 15 hours"]
)
def test_a_change_stays_a_change_although_it_opens_like_a_correction(says, child, news):
    says("she has 25 hours of 1:1", "provision: Has 25 hours of 1:1")
    says(news, "provision: Has 15 hours of 1:1")
    assert (facts(child), len(story(child))) == (["Has 15 hours of 1:1"], 2)


@pytest.mark.parametrize(("is_pinned", "left"), [(False, []), (True, ["No longer has asthma"])])
def test_a_denial_is_stored_only_if_the_slip_cannot_be_taken_back(says, child, is_pinned, left):
    says("she has asthma", "diagnosis: Has asthma")
    if is_pinned:
        store.correct(child.memories.get(), pinned=True, by=owner_of(child), now=timezone.now())
    says("my mistake, she doesn't have asthma", "diagnosis: No longer has asthma", status="ended", replaces=[1])
    assert facts(child) == left


def test_a_deleted_fact_that_slips_out_is_deleted_again(says, child):
    says("she goes to Brookside", "school: Attends Brookside", at=days_ago(400))
    says("she goes to Oakfield now", "school: Attends Oakfield", at=days_ago(200))
    gone = store.forget(child.memories.get(fact="Attends Brookside"), by=owner_of(child), now=timezone.now())
    says("she's at Brookside", "school: Attends Brookside")
    says("sorry, she's at Oakfield", "school: Attends Oakfield")
    assert child.memories.values_list("deleted_at", "quote").get(pk=gone.pk) == (gone.deleted_at, "")
    assert facts(child) == story(child) == ["Attends Oakfield"]


def test_history_that_was_written_directly_survives_a_slip(says, child):
    write(child, "Attends Oakfield", "school", at=days_ago(200))
    write(child, "Attends Brookside", "school", at=days_ago(400))
    says("she's at Brookside", "school: Attends Brookside")
    says("sorry, she's at Oakfield", "school: Attends Oakfield")
    assert (facts(child), story(child)) == (["Attends Oakfield"], ["Attends Brookside", "Attends Oakfield"])


def test_a_backup_that_holds_the_slip_will_lose_it(says, child):
    says("she's in year 4", "school: In Year 4")
    slip = child.memories.get()
    says("sorry, year 5", "school: In Year 5")
    assert JournalEntry.objects.values_list("kind", "subject_id").get() == ("forgot", slip.pk)


def test_a_fact_that_was_a_siblings_is_withdrawn(says, child):
    tom = add_child(owner_of(child), "Tom", "he")
    says("she has asthma", "diagnosis: Has asthma")
    says("my mistake, it's Tom who has asthma", "diagnosis: Has asthma", about="Tom")
    assert (facts(child), questions(tom)) == ([], [("Has asthma", "sibling")])


def test_a_slip_about_a_sibling_is_dropped_too(model, child):
    tom = add_child(owner_of(child), "Tom", "he")
    model.will_extract(*(fact(f"In Year {n}", "school", f"Tom is in year {n}", about="Tom") for n in (7, 8)))
    tell(child, "Tom is in year 7", "sorry, Tom is in year 8")
    assert questions(tom) == [("In Year 8", "sibling")]


def test_history_that_was_deleted_and_restored_survives_a_slip(says, child):
    says("she goes to Brookside", "school: Attends Brookside", at=days_ago(400))
    says("she goes to Oakfield now", "school: Attends Oakfield", at=days_ago(200))
    for verb in (store.forget, store.restore):
        verb(child.memories.get(fact="Attends Brookside"), by=owner_of(child), now=timezone.now())
    says("she's at Brookside", "school: Attends Brookside")
    says("sorry, she's at Oakfield", "school: Attends Oakfield")
    assert story(child) == ["Attends Brookside", "Attends Oakfield"]


def test_a_slip_and_its_denial_in_one_window_leave_nothing(model, child):
    denial = fact("No longer has asthma", "diagnosis", "she doesn't have asthma", status="ended")
    model.will_extract(fact("Has asthma", "diagnosis", "she has asthma"), denial)
    tell(child, "she has asthma", "my mistake, she doesn't have asthma")
    assert not child.memories.exists()
