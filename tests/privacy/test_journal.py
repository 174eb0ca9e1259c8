from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from memories import consent
from tests.helpers import facts, write


def test_a_restored_backup_loses_the_consent_that_was_withdrawn_since(
    child, settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.ERASURE_JOURNAL = tmp_path / "erasures.jsonl"
    write(child, "Has dyslexia")
    backup = transaction.savepoint()
    with django_capture_on_commit_callbacks(execute=True):
        consent.answer(child, given=False, now=timezone.now())
    transaction.savepoint_rollback(backup)
    assert facts(child) == ["Has dyslexia"]

    call_command("erasures", "apply", settings.ERASURE_JOURNAL)
    child.refresh_from_db()
    assert (child.consent, facts(child)) == (False, [])


def test_an_old_withdrawal_does_not_undo_a_later_yes(child, tmp_path, capsys):
    consent.answer(child, given=False, now=timezone.now())
    consent.answer(child, given=True, now=timezone.now())
    write(child, "Has dyslexia")
    call_command("erasures", "export")
    (tmp_path / "lines").write_text(capsys.readouterr().out)
    call_command("erasures", "apply", tmp_path / "lines")
    assert (capsys.readouterr().out.startswith("Applied 1 "), facts(child)) == (True, ["Has dyslexia"])
