"""How django-allauth fits this site."""

from allauth.account.adapter import DefaultAccountAdapter

from children.models import User


class AccountAdapter(DefaultAccountAdapter):
    pass


def display_name(user: User) -> str:
    return user.email
