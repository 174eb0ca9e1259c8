import re
from contextlib import contextmanager

import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError, call_command
from django.db import transaction
from django.utils import timezone

from children.models import ApiKey, JournalEntry, User
from dashboard import roles
from memories import consent, erasure, replaying, store
from memories.extraction import pipeline
from tests.helpers import add_child, facts, learn, send, write
from tests.mock_model import fact
from tests.staff.team import PASSWORD, hire, signed_in


@pytest.fixture(params=["the file", "the replaced database"])
def since_the_backup(request, db, settings, tmp_path, django_capture_on_commit_callbacks):
    """What is done inside this is undone, as by a restore, and then the journal is applied."""
    journal = settings.ERASURE_JOURNAL = tmp_path / "a data folder that is not there yet/erasures.jsonl"

    @contextmanager
    def then_restored():
        backup = transaction.savepoint()
        with django_capture_on_commit_callbacks(execute=True):
            yield
        if request.param != "the file":
            journal.write_text("\n".join(reversed(list(replaying.lines()))) + "\n")
        transaction.savepoint_rollback(backup)
        for _ in range(2):
            call_command("erasures", "apply", journal)

    return then_restored


def test_a_restored_backup_loses_the_consent_that_was_withdrawn_since(child, since_the_backup):
    write(child, "Has dyslexia")
    with since_the_backup():
        consent.answer(child, given=False, now=timezone.now())
    child.refresh_from_db()
    assert (child.consent, facts(child)) == (False, [])


def test_what_was_forgotten_or_corrected_stays_so_unless_that_was_undone(parent, child, since_the_backup, settings):
    forgotten, wrong, undone = (write(child, text) for text in ("Has dyslexia", "In Year 4", "Loves trains"))
    with since_the_backup():
        store.forget(forgotten, by=parent, now=timezone.now())
        store.correct(wrong, fact="In Year 5", by=parent, now=timezone.now())
        store.restore(store.forget(undone, by=parent, now=timezone.now()), by=parent, now=timezone.now())
    assert facts(child) == ["Loves trains"]
    assert not [word for word in ("dyslexia", "Year", "trains") if word in settings.ERASURE_JOURNAL.read_text()]


@pytest.mark.parametrize("forgotten_before", [False, True])
def test_a_message_that_is_unread_in_the_backup_does_not_bring_its_forgotten_fact_back(
    model, parent, child, since_the_backup, forgotten_before
):
    if forgotten_before:
        store.forget(write(child, "Has dyslexia"), by=parent, now=timezone.now())
    conversation = child.conversations.create()
    send(conversation, "She has dyslexia")
    for _ in range(2):
        model.will_extract(fact("Has dyslexia", "diagnosis", "has dyslexia"))
    with since_the_backup():
        pipeline.drain(conversation.pk)
        store.forget(child.memories.active().get(), by=parent, now=timezone.now())
    pipeline.drain(conversation.pk)
    assert (len(model.requests), facts(child)) == (2, [])


def test_forgetting_all_still_covers_what_was_unread(parent, child, since_the_backup):
    write(child, "Has dyslexia")
    send(child.conversations.create(), "She loves trains")
    with since_the_backup():
        store.forget_all(child, by=parent, now=timezone.now())
    assert (facts(child), child.messages.get().reading) == ([], "read")


@pytest.mark.parametrize("memories_too", [False, True])
def test_a_deleted_conversation_stays_deleted(parent, child, since_the_backup, memories_too):
    learn(child, "Has dyslexia", "diagnosis")
    with since_the_backup():
        store.forget_thread(child.conversations.get(), memories_too=memories_too, by=parent, now=timezone.now())
    assert (child.messages.count(), facts(child)) == (0, [] if memories_too else ["Has dyslexia"])


def test_a_deletion_for_a_child_who_was_then_erased_is_passed_over(parent, child, since_the_backup):
    memory = write(child, "Has dyslexia")
    with since_the_backup():
        store.forget(memory, by=parent, now=timezone.now())
        erasure.erase(erasure.Scope.CHILD, child.pk, by=parent, now=timezone.now())
    assert not parent.children.exists()


def test_a_secret_that_was_revoked_or_replaced_does_not_work_again(since_the_backup):
    revoked, replaced, _ = (ApiKey.issue(name)[0] for name in ("revoked", "replaced", "untouched"))
    with since_the_backup():
        revoked.revoke(now=timezone.now())
        replaced.rotate()
    assert [key.name for key in ApiKey.objects.filter(revoked_at=None)] == ["untouched"]


def test_what_the_backup_already_knows_of_is_not_done_again(parent, child):
    key, _ = ApiKey.issue("Bot")
    key.rotate()
    store.forget(write(child, "Has dyslexia"), by=parent, now=timezone.now())
    store.forget_all(child, by=parent, now=timezone.now())
    write(child, "Has dyslexia")
    replaying.apply(list(replaying.lines()), now=timezone.now())
    assert (facts(child), ApiKey.objects.get().revoked_at) == (["Has dyslexia"], None)


def test_an_old_withdrawal_does_not_undo_a_later_yes(child, tmp_path, capsys):
    consent.answer(child, given=False, now=timezone.now())
    consent.answer(child, given=True, now=timezone.now())
    write(child, "Has dyslexia")
    call_command("erasures", "export")
    (tmp_path / "lines").write_text(capsys.readouterr().out)
    call_command("erasures", "apply", tmp_path / "lines")
    assert (capsys.readouterr().out.startswith("Applied 1 "), facts(child)) == (True, ["Has dyslexia"])


def test_a_withdrawal_that_is_done_again_agrees_to_no_new_model(child, since_the_backup, settings):
    with since_the_backup():
        consent.answer(child, given=False, now=timezone.now())
        settings.MODEL_HOST = "model.example"
    child.refresh_from_db()
    assert child.consent_outdated


def test_restoring_too_old_a_backup_first_costs_the_right_one_nothing(child):
    old_backup = transaction.savepoint()
    consent.answer(child, given=False, now=timezone.now())
    journal, agreed_again_at = list(replaying.lines()), timezone.now()
    transaction.savepoint_rollback(old_backup)
    replaying.apply(journal, now=timezone.now())
    journal += replaying.lines()

    transaction.savepoint_rollback(old_backup)
    consent.answer(child, given=True, now=agreed_again_at, answered_at=agreed_again_at)
    write(child, "Has dyslexia")
    replaying.apply(journal, now=timezone.now())
    assert facts(child) == ["Has dyslexia"]


def test_each_child_is_restricted_or_not_as_they_last_were(parent, since_the_backup):
    paused, resumed, both, untouched = (add_child(parent, name) for name in ("Paused", "Resumed", "Both", "Untouched"))
    for child in (resumed, untouched):
        consent.restrict(child, restricted=True)
    with since_the_backup():
        for child, restricted in [(paused, True), (resumed, False), (both, True), (both, False)]:
            consent.restrict(child, restricted=restricted)
    assert set(parent.children.filter(restricted=True)) == {paused, untouched}


@pytest.mark.parametrize("is_undone_last", [False, True])
def test_the_last_word_stands_when_each_machines_journal_is_applied_by_itself(parent, child, is_undone_last):
    memory, backup = write(child, "Has dyslexia"), transaction.savepoint()
    for undo in (False, True, False, True)[: 3 + is_undone_last]:
        (store.restore if undo else store.forget)(memory, by=parent, now=timezone.now())
        consent.restrict(child, restricted=not undo)
    journal = list(replaying.lines())
    transaction.savepoint_rollback(backup)
    for one_machines in (journal[-2:], journal[:-2]):
        replaying.apply(one_machines, now=timezone.now())
    child.refresh_from_db()
    assert (facts(child), child.restricted) == ((["Has dyslexia"], False) if is_undone_last else ([], True))


def test_a_replaced_password_and_its_sessions_stay_dead_and_a_reset_lets_the_owner_in(
    parent, client, since_the_backup, settings, mailoutbox, capsys
):
    untouched, phone, new = hire(roles.REVIEWERS), signed_in(parent), "another invented password"
    with since_the_backup():
        change = {"oldpassword": PASSWORD, "password1": new, "password2": new}
        assert signed_in(parent).post("/accounts/password/change/", change).status_code == 302
    assert authenticate(email=parent.email, password=PASSWORD) is None
    assert phone.get("/api/children").status_code == 401
    assert authenticate(email=untouched.email, password=PASSWORD) == untouched
    assert "reset their password: 1." in capsys.readouterr().out
    assert "md5" not in settings.ERASURE_JOURNAL.read_text()

    client.post("/accounts/password/reset/", {"email": parent.email})
    client.post(client.get(re.search(r"http://\S+", mailoutbox[-1].body)[0]).url, change)
    call_command("erasures", "apply", settings.ERASURE_JOURNAL)
    assert authenticate(email=parent.email, password=new) == parent


def test_a_stronger_hash_of_the_same_password_is_no_new_password(parent, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.ScryptPasswordHasher", *settings.PASSWORD_HASHERS]
    assert authenticate(email=parent.email, password=PASSWORD).password.startswith("scrypt")
    assert not JournalEntry.objects.exists()


def test_someone_who_lost_a_role_does_not_get_it_back(since_the_backup):
    head, dismissed, promoted = hire(roles.ADMINISTRATORS), hire(roles.PRIVACY_OFFICERS), hire(roles.REVIEWERS)
    with since_the_backup():
        roles.assign(dismissed, [], by=head)
        roles.assign(promoted, roles.ROLES, by=head)
    assert (set(User.objects.filter(is_staff=True)), dismissed.groups.count()) == ({head, promoted}, 0)


def test_an_erased_account_leaves_no_entry_behind(parent, since_the_backup):
    with since_the_backup():
        parent.set_password("another invented password")
        parent.save()
        erasure.erase(erasure.Scope.ACCOUNT, parent.pk, by=parent, now=timezone.now())
        assert not JournalEntry.objects.exists()
    assert not JournalEntry.objects.exists()


def test_a_damaged_journal_is_refused_whole_with_the_line_named(child, tmp_path):
    line = JournalEntry(kind="restricted", subject_id=child.pk, child=child, at=timezone.now()).line
    (tmp_path / "lines").write_text(f"{line}\r\n\r\n{line[:40]}", encoding="utf-8-sig")
    with pytest.raises(CommandError, match="Line 3 of"):
        call_command("erasures", "apply", tmp_path / "lines")
    assert not JournalEntry.objects.exists()
