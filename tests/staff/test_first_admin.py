import time
from io import StringIO

import pytest
from django.core.management import call_command

from children.models import User

pytestmark = pytest.mark.django_db
FORM = {"email": "Head@Example.com", "password1": "a long invented password", "password2": "a long invented password"}


def printed():
    call_command("first_admin_link", stdout=(out := StringIO()))
    return out.getvalue()


def test_the_link_creates_one_administrator_and_signs_them_in(client, settings):
    link = printed().split()[-1]
    assert link.startswith(settings.PUBLIC_URL)
    assert client.post(link, FORM, follow=True).request["PATH_INFO"] == "/admin/"
    assert client.post(link, FORM | {"email": "second@example.com"}).status_code == 404
    assert list(User.objects.values_list("email", "is_superuser")) == [("head@example.com", True)]
    assert printed() == ""


def test_an_altered_or_old_link_does_nothing(client, monkeypatch):
    link = printed().split()[-1]
    assert client.post(link + "x", FORM).status_code == 404
    tomorrow = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert client.post(link, FORM).status_code == 404
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("field", "value"), [("email", "Parent@example.com"), ("password1", "short"), ("password2", "another password")]
)
def test_a_bad_answer_names_its_field_and_leaves_the_link_open(client, parent, field, value):
    assert list(client.post(printed().split()[-1], FORM | {field: value}).context["form"].errors) == [field]
    assert printed()


def test_a_used_link_stays_dead_when_that_administrator_has_gone(client):
    link = printed().split()[-1]
    client.post(link, FORM)
    User.objects.all().delete()
    assert client.get(link).status_code == 404
    assert client.get(printed().split()[-1]).status_code == 200
