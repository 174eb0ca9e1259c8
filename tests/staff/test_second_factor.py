import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.core.management import CommandError, call_command

from dashboard.models import AuditEntry
from tests.staff.team import PASSWORD


@pytest.fixture(autouse=True)
def _both_have_an_app(reviewer, administrator):
    for user in (reviewer.user, administrator.user):
        TOTP.activate(user, "JBSWY3DPEHPK3PXP")
        RecoveryCodes.activate(user)


def test_a_reset_signs_out_is_audited_and_needs_a_new_app_before_any_staff_page(
    reviewer, administrator, client, settings
):
    call_command("reset_second_factor", reviewer.user.email.upper(), by=administrator.user.email)
    assert {factor.user for factor in Authenticator.objects.all()} == {administrator.user}
    assert reviewer.get("/api/children").status_code == 401
    entry = AuditEntry.objects.get()
    assert (entry.actor_id, entry.object_id) == (administrator.user.pk, reviewer.user.pk)
    assert entry.action == AuditEntry.Action.RESET_SECOND_FACTOR

    settings.LOOPBACK_ONLY = False
    client.post("/accounts/login/", {"login": reviewer.user.email, "password": PASSWORD})
    assert "Set up two-step sign-in" in client.get("/admin/review", follow=True).text


@pytest.mark.parametrize(
    ("address", "by", "why"),
    [
        ("reviewers@staff.example.com", "reviewers@staff.example.com", "not an administrator"),
        ("nobody@example.com", "administrators@staff.example.com", "No account"),
        ("parent@example.com", "administrators@staff.example.com", "no two-step sign-in"),
    ],
)
def test_a_reset_that_cannot_be_made_says_why_and_changes_nothing(parent, address, by, why):
    with pytest.raises(CommandError, match=why):
        call_command("reset_second_factor", address, by=by)
    assert (Authenticator.objects.count(), AuditEntry.objects.count()) == (4, 0)
