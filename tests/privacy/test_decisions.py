"""Every model has a decision on erasure and export, and the code does what each decision says."""

import json

import pytest
from allauth.account.models import EmailAddress, EmailConfirmation
from allauth.mfa.totp.internal.auth import TOTP
from django.contrib.auth.models import Group, Permission
from django.core.mail import send_mail
from django.utils import timezone

from children.models import ApiKey, Family, ModelCalls
from dashboard import desk, roles
from dashboard.models import Reminder
from memories import erasure, export, store
from memories.documents.adding import add_document
from memories.holdings import HOLDINGS
from memories.models import ProfileLine
from memories.vocabulary import Doubt
from tests.helpers import add_child, days_ago, learn
from tests.privacy import decisions
from tests.staff.team import hire, logged, signed_in

HELD = [holding.model._meta.label for holding in HOLDINGS.values()]
TOTP_SECRET = "JBSWY3DPEHPK3PXP"


@pytest.fixture
def officer(db):
    return hire(roles.PRIVACY_OFFICERS)


def fill_every_table(parent):
    child, now = add_child(parent), timezone.now()
    learn(child, "Attends Oakfield Primary", "school", at=days_ago(90))
    school = learn(child, "Attends Brookside Primary", "school", at=days_ago(30))
    store.forget(learn(child, "Loves trains", "preference"), by=parent, now=now)
    add_document(child, "A short letter.", title="Letter", now=now)
    ProfileLine.objects.create(memory=school, section="support", text="I go to Brookside")
    EmailConfirmation.create(EmailAddress.objects.create(user=parent, email=parent.email))
    TOTP.activate(parent, TOTP_SECRET)
    ModelCalls.objects.create(account=parent, purpose="reply", day=now.date())
    Reminder.objects.create(user=parent, sent_at=now)
    parent.groups.add(Group.objects.first())
    parent.user_permissions.add(Permission.objects.first())
    signed_in(parent)
    return child


def row_counts(labels):
    return {label: decisions.all_models()[label]._base_manager.count() for label in labels}


def test_every_model_has_one_decision():
    tables = [HELD, decisions.ERASED_AND_EXPORTED, decisions.ERASED_ONLY, decisions.KEPT_AS_PROOF]
    decided = [label for table in [*tables, decisions.ABOUT_NO_FAMILY] for label in table]
    assert sorted(decided) == sorted(decisions.all_models()), (
        "Add it to memories.holdings or tests/privacy/decisions.py"
    )


def test_a_model_that_is_said_to_be_about_no_family_points_to_none():
    for label in decisions.ABOUT_NO_FAMILY:
        targets = {f.related_model._meta.label for f in decisions.all_models()[label]._meta.fields if f.is_relation}
        assert targets <= decisions.ABOUT_NO_FAMILY, label


def test_erasing_an_account_empties_every_table_that_it_should(officer, django_user_model):
    erased = {*HELD, *decisions.ERASED_AND_EXPORTED, *decisions.ERASED_ONLY}
    before = row_counts(erased)
    parent = django_user_model.objects.create_user("parent@example.com")
    fill_every_table(parent)
    assert [label for label, count in row_counts(erased).items() if count == before[label]] == ["admin.LogEntry"]

    desk.erase(logged("erasure", parent, by=officer), by=officer, now=timezone.now())
    assert row_counts(erased) == before
    assert all(row_counts(decisions.KEPT_AS_PROOF).values())


def test_the_copy_for_an_access_request_has_every_table_and_no_secret(officer, parent):
    fill_every_table(parent)
    copy = desk.copy_for(logged("access", parent, by=officer), by=officer, now=timezone.now())
    parts = copy | copy["account"] | copy["children"][0]
    for key in filter(None, [*HOLDINGS, *decisions.ERASED_AND_EXPORTED.values(), *decisions.KEPT_AS_PROOF.values()]):
        assert parts[key], key
    states = {(row["fact"], row["is_active"], bool(row["deleted_at"])) for row in parts["memories"]}
    assert {("Attends Oakfield Primary", False, False), ("Loves trains", False, True)} < states
    text = json.dumps(copy, default=str)
    assert not [secret for secret in (parent.password, TOTP_SECRET, str(officer.pk), officer.email) if secret in text]


def test_erasing_a_child_leaves_the_sibling_but_not_what_was_quoted_from_the_childs_chat(parent, child):
    sibling = add_child(parent, "Tom")
    learn(sibling, "Loves trains", "preference")
    learn(child, "Has ADHD", "diagnosis", doubt=Doubt.SIBLING, sibling_id=sibling.pk)
    store.accept(sibling.candidates.waiting().get(), by=parent, now=timezone.now())
    learn(child, "Has asthma", "diagnosis", doubt=Doubt.SIBLING, sibling_id=sibling.pk)

    preview = erasure.preview([child])
    assert erasure.erase(erasure.Scope.CHILD, child.pk, by=parent, now=timezone.now()).counts == preview
    assert dict(sibling.memories.values_list("fact", "quote")) == {"Loves trains": "Loves trains", "Has ADHD": ""}
    assert not sibling.candidates.waiting().exists()


def test_a_keys_label_goes_with_the_familys_last_child(db):
    key, _ = ApiKey.issue("Bot")
    first, last = add_child(key, family="Okafor"), add_child(key, "Tom", family="Okafor")
    for child, families in [(first, 1), (last, 0)]:
        erasure.erase(erasure.Scope.CHILD, child.pk, by=key, now=timezone.now())
        assert Family.objects.count() == families


def test_erasing_an_account_removes_its_mail_files_and_nobody_elses(parent, settings, tmp_path):
    settings.EMAIL_BACKEND, settings.EMAIL_FILE_PATH = "django.core.mail.backends.filebased.EmailBackend", tmp_path
    letters = [
        (parent.email, "Hello"),
        ("earlier@example.com", f"Your address is now {parent.email}."),
        ("earlier@example.com", "Your password has changed"),
        ("earliest@example.com", f"/accounts/password/reset/key/{parent.pk.hex}-token/"),
        (f"grand{parent.email}", "Hello"),
    ]
    for number, (to, body) in enumerate(letters):
        send_mail("Spektra", body, None, [to])
        next(tmp_path.glob("*.log")).rename(tmp_path / str(number))
    erasure.erase(erasure.Scope.ACCOUNT, parent.pk, by=parent, now=timezone.now())
    assert [letter.name for letter in tmp_path.iterdir()] == ["4"]


def test_an_account_with_no_child_still_gets_its_copy(parent):
    assert export.export_account(parent, now=timezone.now())["account"]["email"] == parent.email
