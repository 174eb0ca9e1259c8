"""The admin only reads, says who read what, and offers no way round the desk or the second factor."""

import pytest
from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, hotp_value, yield_hotp_counters_from_time
from django.contrib import admin
from django.db import DatabaseError, transaction
from django.test import Client

from children.models import ApiKey, Child, User
from dashboard import roles
from dashboard.models import AuditEntry
from memories.models import Memory
from memories.vocabulary import Doubt
from tests.helpers import add_child, learn
from tests.staff.team import PASSWORD, hire, stale

SECRET = "JBSWY3DPEHPK3PXP"


def current_code():
    return format_hotp_value(hotp_value(SECRET, next(iter(yield_hotp_counters_from_time()))))


def test_not_even_an_administrator_can_edit_or_delete_through_the_admin(administrator, child, rf):
    memory, request = stale(child), rf.get("/")
    request.user = administrator.user
    assert {model._meta.app_label for model in admin.site._registry} == {"children", "memories", "dashboard"}
    assert not admin.site.is_registered(User)
    for one in admin.site._registry.values():
        assert not any(may(request) for may in (one.has_add_permission, one.has_change_permission))
        assert not one.has_delete_permission(request) and not one.get_actions(request)

    for url, record in [("/admin/children/child/", child), ("/admin/memories/memory/", memory)]:
        administrator.post(url, {"action": "delete_selected", "_selected_action": record.pk, "post": "yes"})
        assert administrator.post(f"{url}{record.pk}/change/", {"name": "X", "fact": "X"}).status_code == 403
        assert administrator.post(f"{url}{record.pk}/delete/", {"post": "yes"}).status_code == 404
    assert (Child.objects.get().name, Memory.objects.get().fact) == ("Mia", memory.fact)


@pytest.mark.parametrize("lookup", ["quote__contains", "origin__content__contains", "child__name"])
def test_a_filter_cannot_spell_out_what_a_reviewer_may_not_see(reviewer, lookup):
    assert reviewer.get("/admin/memories/memory/", {lookup: "a"}).status_code == 400


@pytest.mark.parametrize(
    "query", ["q=%00", "q=zzzzzzzz", "category=%00", "state=x", "o=9", "p=99999", "all=", "_popup=1"]
)
def test_an_odd_query_string_breaks_no_list(administrator, query):
    for model in admin.site._registry:
        url = f"/admin/{model._meta.app_label}/{model._meta.model_name}/?{query}"
        assert administrator.get(url, follow=True).status_code in (200, 400)


def test_lists_are_searched_by_a_whole_id_or_the_part_that_pages_show(administrator, parent, child):
    stale(child), stale(add_child(parent, "Tom"))
    for text in (str(child.pk), str(child.pk)[:8]):
        for name in ("memories/memory", "children/child"):
            assert len(administrator.get(f"/admin/{name}/", {"q": text}).context["cl"].result_list) == 1
        assert administrator.get("/admin/dashboard/auditentry/", {"q": text}).context["cl"].result_list


def test_the_decision_on_each_candidate_is_shown(administrator, child):
    for _ in range(2):
        learn(child, "Loves trains", "preference")
    learn(child, "Has asthma", "diagnosis", doubt=Doubt.UNSURE)
    page = administrator.get("/admin/memories/memorycandidate/").text
    assert all(f">{decision}</span>" in page for decision in ("Promoted", "Duplicate", "Waiting"))


def test_every_page_that_shows_a_childs_data_is_audited(administrator, child):
    memory = stale(child)
    learn(child, "Loves trains", "preference")
    for page in [
        *("system-health", "review", "memories/memory/", f"memories/memory/{memory.pk}/change/"),
        *("memories/memorycandidate/", "children/child/", f"children/child/{child.pk}/change/"),
        *("privacy/find?q=mia", f"privacy/child/{child.pk}"),
    ]:
        entries = AuditEntry.objects.filter(actor_id=administrator.user.pk, child_ids=[child.pk])
        before = entries.count()
        administrator.get(f"/admin/{page}")
        assert entries.count() == before + 1, page


def test_the_database_refuses_to_change_the_audit_log(administrator, child):
    administrator.get("/admin/children/child/")
    for change in (AuditEntry.objects.all().delete, lambda: AuditEntry.objects.update(child_ids=[])):
        with pytest.raises(DatabaseError, match="read-only"), transaction.atomic():
            change()


def test_a_keys_secret_is_shown_once_and_can_be_replaced_and_revoked(administrator):
    def works(secret):
        return Client().get("/api/children", headers={"Authorization": f"Bearer {secret}"}).status_code == 200

    keys = "/admin/children/apikey/"
    first = administrator.post(f"{keys}add/", {"name": "Helpline bot"}).context["secret"]
    assert "Never" in administrator.get(keys).text and works(first)
    listing = administrator.get(keys).text
    assert "Never" not in listing
    assert first not in f"{listing} {dict(administrator.session)} {administrator.cookies}"
    assert "messages" not in administrator.cookies

    second = administrator.post(f"{keys}{ApiKey.objects.get().pk}/replace/").context["secret"]
    assert (works(first), works(second)) == (False, True)
    administrator.post(f"{keys}{ApiKey.objects.get().pk}/revoke/")
    assert not works(second)


def test_roles_are_given_and_taken_away_but_never_ones_own(administrator, api, parent):
    for held, status in [([roles.REVIEWERS], 200), ([roles.PRIVACY_OFFICERS], 403), ([], 302)]:
        administrator.post("/admin/staff", {"email": parent.email.upper(), "roles": held})
        assert api.get("/admin/review").status_code == status
    assert "another administrator" in administrator.post("/admin/staff", {"email": administrator.user.email}).text


def test_with_a_mail_server_an_unconfirmed_address_gets_no_role(administrator, parent, settings):
    settings.HAS_MAIL_SERVER = True
    administrator.post("/admin/staff", {"email": parent.email, "roles": [roles.ADMINISTRATORS]})
    assert not User.objects.get(pk=parent.pk).is_staff


def test_staff_from_before_the_mail_server_can_still_lose_their_roles(administrator, reviewer, settings):
    settings.HAS_MAIL_SERVER = True
    administrator.post("/admin/staff", {"email": reviewer.user.email})
    assert not User.objects.get(pk=reviewer.user.pk).is_staff


def test_the_admins_own_sign_in_takes_no_password(client, db):
    user = hire(roles.ADMINISTRATORS)
    assert client.post("/admin/login/", {"username": user.email, "password": PASSWORD}).url.startswith(
        "/accounts/login"
    )
    assert client.get("/api/admin/system-health/memory-stats").status_code == 401


def test_off_loopback_staff_must_have_a_second_factor_and_use_it(reviewer, settings):
    def opening():
        return reviewer.get("/admin/review", follow=True)

    settings.LOOPBACK_ONLY = False
    assert "Set up two-step sign-in" in opening().text
    factor = TOTP.activate(reviewer.user, SECRET)
    asking = opening().redirect_chain[-1][0]
    assert asking.startswith("/accounts/2fa/reauthenticate/")
    assert reviewer.post(asking, {"code": current_code()}).url == "/admin/review"
    assert not opening().redirect_chain
    assert reviewer.get("/api/admin/system-health/memory-stats").status_code == 200
    factor.instance.delete()
    assert opening().status_code == 403


def test_signing_in_with_password_and_code_opens_the_staff_pages(client, db, settings):
    settings.LOOPBACK_ONLY = False
    TOTP.activate(user := hire(roles.REVIEWERS), SECRET)
    asking = client.post("/accounts/login/?next=/admin/review", {"login": user.email, "password": PASSWORD}).url
    assert client.get("/api/admin/system-health/memory-stats").status_code == 401
    assert client.post(asking, {"code": current_code()}).url == "/admin/review"
    assert client.get("/admin/review").status_code == 200
