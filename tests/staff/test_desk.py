from datetime import date, timedelta

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from children.models import Child, User
from dashboard import desk, roles, subjects
from dashboard.models import AuditEntry, PrivacyRequest
from memories import erasure
from tests.helpers import add_child, write
from tests.staff.team import hire, logged


def step(client, case, name, answer="", **fields):
    return client.post(f"/admin/privacy/requests/{case.pk}", {"step": name, "answer": answer, **fields}, follow=True)


def restricted():
    return sorted(Child.objects.filter(restricted=True).values_list("name", flat=True))


def test_a_family_is_found_by_email_name_or_external_id(child, keyed):
    other = add_child(keyed.key, "Zara Okafor", external_id="crm-7")
    childless = User.objects.create_user("new@example.org")
    for text, expected in [
        ("PARENT@example.com", child.family_id),
        ("mia", child.family_id),
        ("okafor", other.family_id),
        ("crm-7", other.family_id),
        ("new@", childless.pk),
    ]:
        assert [subject.id for subject in subjects.find(text)] == [expected], text
    assert subjects.find("%") == []


@pytest.mark.parametrize(
    ("received", "extended", "due"),
    [("2026-03-15", False, "2026-04-15"), ("2026-01-31", False, "2026-02-28"), ("2025-11-30", True, "2026-02-28")],
)
def test_the_deadline_is_one_calendar_month_or_three(officer, child, received, extended, due):
    case = logged("access", child, by=officer.user)
    step(officer, case, "amend", received_on=received, identity="document", extended=extended)
    assert PrivacyRequest.objects.get().due_on == date.fromisoformat(due)


def test_overdue_requests_come_first_and_stand_out(officer, child):
    recent, late = logged("access", child, by=officer.user), logged("erasure", child, by=officer.user, days=40)
    page = officer.get("/admin/dashboard/privacyrequest/")
    assert page.context["cl"].result_list == [late, recent]
    assert page.text.count("Overdue by") == 1


def test_a_request_from_the_future_is_not_logged(officer, child):
    form = {"kind": "erasure", "received_on": timezone.localdate() + timedelta(days=1)}
    assert list(officer.post(f"/admin/privacy/child/{child.pk}", form).context["form"].errors) == ["received_on"]
    assert not PrivacyRequest.objects.exists()


@pytest.mark.parametrize(
    ("scope", "children", "has_account"), [("child", 1, True), ("family", 0, True), ("account", 0, False)]
)
def test_erasure_takes_what_the_preview_showed(officer, parent, child, scope, children, has_account):
    write(child, "Loves trains"), write(add_child(parent, "Tom"), "Loves maps")
    case = logged("erasure", {"child": child, "family": child.family, "account": parent}[scope], by=officer.user)
    preview = officer.get(f"/admin/privacy/requests/{case.pk}").context["preview"]
    page = step(officer, case, "erase", " erase ")
    assert page.context["case"].receipt.counts == preview
    assert preview["memories"] == 2 - children
    assert (Child.objects.count(), User.objects.filter(pk=parent.pk).exists()) == (children, has_account)
    assert "Mia" not in page.text and parent.email not in page.text
    assert "already been closed" in step(officer, case, "erase", "ERASE").text


@pytest.mark.parametrize(
    ("kind", "identity", "answer", "why"),
    [
        ("erasure", "", "ERASE", "Record the identity check first"),
        ("erasure", "document", "yes", "Type ERASE"),
        ("access", "document", "ERASE", "not a request for erasure"),
    ],
)
def test_nothing_is_erased_without_a_checked_and_confirmed_request(officer, child, kind, identity, answer, why):
    assert why in step(officer, logged(kind, child, by=officer.user, identity=identity), "erase", answer).text
    assert Child.objects.exists()


def test_erasure_needs_its_own_permission(officer, child):
    officer.user.groups.get().permissions.remove(Permission.objects.get(codename="erase_child"))
    assert step(officer, logged("erasure", child, by=officer.user), "erase", "ERASE").status_code == 403


def test_an_officer_cannot_erase_an_administrator(officer):
    case = logged("erasure", hire(roles.ADMINISTRATORS), by=officer.user)
    assert "staff account" in step(officer, case, "erase", "ERASE").text
    assert User.objects.filter(is_superuser=True).exists()


def test_a_request_can_be_closed_when_the_parent_erased_first(officer, parent, child):
    case = logged("erasure", child, by=officer.user)
    assert "cannot be closed in that way" in step(officer, case, "close", "nothing_held").text
    erasure.erase(erasure.Scope.CHILD, child.pk, by=parent, now=timezone.now())
    assert "already been erased" in step(officer, case, "erase", "ERASE").text
    assert step(officer, case, "close", "nothing_held").context["case"].closed_at


def test_a_copy_for_one_child_has_no_sibling_and_is_audited(officer, parent, child):
    write(child, "Loves trains"), write(add_child(parent, "Tom"), "Loves maps")
    case = logged("access", child, by=officer.user)
    assert "Download the copy first" in step(officer, case, "close", "copy_sent").text
    copy = step(officer, case, "download")
    assert copy["Content-Disposition"].startswith("attachment")
    assert [memory["fact"] for memory in copy.json()["memories"]] == ["Loves trains"] and "Tom" not in copy.text
    assert AuditEntry.objects.get(action="exported").child_ids == [child.pk]
    assert step(officer, case, "close", "copy_sent").context["case"].closed_at


def test_a_restriction_is_lifted_only_after_telling_the_person_and_not_past_another(officer, parent, child):
    add_child(parent, "Tom")
    family, one = (logged("restriction", record, by=officer.user) for record in (child.family, child))
    for case in (family, one):
        desk.restrict(case, by=officer.user, now=timezone.now())
    step(officer, family, "lift")
    assert restricted() == ["Mia", "Tom"]
    step(officer, family, "lift", "told")
    assert restricted() == ["Mia"]
    step(officer, one, "lift", "told")
    assert restricted() == []
