"""An address that nobody has confirmed may be a stranger's; and with no mail server nobody can confirm one."""

import re

import pytest
from allauth.account.models import EmailAddress
from django.test import Client

from children.models import Child, User

PASSWORD = "a long invented password"


@pytest.fixture
def mail_server(settings):
    settings.HAS_MAIL_SERVER, settings.ACCOUNT_EMAIL_VERIFICATION = True, "mandatory"


@pytest.fixture
def confirmed(parent):
    EmailAddress.objects.create(user=parent, email=parent.email, primary=True, verified=True)


def sign_in(email="parent@example.com"):
    client = Client()
    client.post("/accounts/login/", {"login": email, "password": PASSWORD})
    return client


def is_signed_in(client):
    return client.get("/api/children").status_code == 200


def change_address(client, email):
    check = client.post("/accounts/email/", {"email": email, "action_add": ""})
    return client.post(check.url, {"password": PASSWORD}, follow=True) if check.status_code == 302 else check


def links_to(address, outbox):
    return [link for mail in outbox if mail.to == [address] for link in re.findall(r"http://\S+", mail.body)]


def test_with_no_mail_server_a_new_address_works_at_once(parent, mailoutbox):
    assert "has been changed" in change_address(sign_in(), "New@Example.com").text
    assert is_signed_in(sign_in("new@example.com"))
    assert not is_signed_in(sign_in("parent@example.com"))
    assert not mailoutbox


def test_with_no_mail_server_someone_elses_address_is_refused(parent):
    User.objects.create_user("other@example.com")
    assert "already an account" in change_address(sign_in(), "other@example.com").text
    assert is_signed_in(sign_in())


def test_the_only_address_cannot_be_removed(parent):
    client = sign_in()
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    client.post("/accounts/email/", {"email": parent.email, "action_remove": ""})
    assert is_signed_in(sign_in())


def test_the_mail_folder_is_named_only_on_loopback(client, db, settings):
    assert str(settings.EMAIL_FILE_PATH) in client.get("/accounts/password/reset/").text
    settings.LOOPBACK_ONLY = False
    html = client.get("/accounts/password/reset/").text
    assert str(settings.EMAIL_FILE_PATH) not in html
    assert "ask whoever runs the site" in html


def test_a_sign_up_can_be_confirmed_on_another_device(mail_server, client, db, mailoutbox):
    client.post("/accounts/signup/", {"email": "new@example.com", "password1": PASSWORD, "password2": PASSWORD})
    assert not is_signed_in(client)
    Client().post(*links_to("new@example.com", mailoutbox))
    assert is_signed_in(sign_in("new@example.com"))


def test_a_mistyped_new_address_gives_its_holder_nothing(mail_server, confirmed, parent, child, mailoutbox):
    change_address(sign_in(), "slip@example.com")
    [link] = links_to("slip@example.com", mailoutbox)
    stranger = Client()
    assert parent.email not in stranger.get(link).text
    stranger.post(link)
    stranger.post("/accounts/password/reset/", {"email": "slip@example.com"})
    assert links_to("slip@example.com", mailoutbox) == [link]
    assert User.objects.get().email == "parent@example.com"


def test_a_new_address_takes_over_once_the_parent_confirms_it(mail_server, confirmed, child, mailoutbox):
    client = sign_in()
    change_address(client, "new@example.com")
    client.post(*links_to("new@example.com", mailoutbox))
    assert User.objects.get().email == "new@example.com"
    Client().post("/accounts/password/reset/", {"email": "new@example.com"})
    assert "/password/reset/key/" in links_to("new@example.com", mailoutbox)[-1]


def test_an_account_from_before_the_mail_server_is_confirmed_only_with_its_password(mail_server, child, mailoutbox):
    Client().post("/accounts/password/reset/", {"email": "parent@example.com"})
    assert not mailoutbox
    client = sign_in()
    [link] = links_to("parent@example.com", mailoutbox)
    Client().post(link)
    assert not EmailAddress.objects.get().verified
    client.post(link)
    assert is_signed_in(sign_in())


@pytest.mark.parametrize("word", ["", "yes", "erase it"])
def test_nothing_is_erased_without_the_typed_word(child, word):
    client = sign_in()
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    for address in (f"/children/{child.pk}/erase", "/account/close"):
        assert "Nothing has been erased" in client.post(address, {"word": word}).text
    assert Child.objects.exists()


def test_closing_the_account_needs_the_password_again(api, child):
    assert "/accounts/reauthenticate/" in api.post("/account/close", {"word": "ERASE"}, format="multipart").url
    assert Child.objects.exists()


def test_a_receipt_is_shown_only_to_the_browser_that_erased(child):
    assert "has been erased" in sign_in().post(f"/children/{child.pk}/erase", {"word": " Erase "}, follow=True).text
    assert not Child.objects.exists()
    assert Client().get("/erased").url == "/"
