"""Staff accounts, and scenes for them to work on."""

from django.contrib.auth.models import Group
from django.test import Client
from django.utils import timezone

from children.models import User
from dashboard import desk, roles, subjects
from tests.helpers import days_ago, write

PASSWORD = "a long invented password"


def hire(role, name=None):
    email = f"{name or role.split()[0].lower()}@staff.example.com"
    user = User.objects.create_user(email, PASSWORD, is_staff=True, is_superuser=role == roles.ADMINISTRATORS)
    user.groups.set(Group.objects.filter(name=role))
    return user


def signed_in(user):
    client = Client()
    client.force_login(user)
    client.user = user
    return client


def stale(child, fact="Has weekly OT", category="provision", days=400):
    return write(child, fact, category, at=days_ago(days))


def logged(kind, record, *, by, identity="document", days=0):
    scope = {"Child": "child", "Family": "family", "User": "account"}[type(record).__name__]
    received_on = timezone.localdate(days_ago(days))
    return desk.log(subjects.subject(scope, record.pk), kind=kind, received_on=received_on, identity=identity, by=by)
