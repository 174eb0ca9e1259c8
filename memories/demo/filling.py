import secrets
import tomllib
from datetime import datetime, timedelta
from importlib.resources import files
from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.auth.models import Group
from django.db import transaction

from children import registering
from children.models import Child, Role, Thread, User
from children.transcripts import Said
from memories import chat
from memories.documents.adding import add_document
from memories.extraction import pipeline, windows

ASSISTANT = "A: "


def families() -> list[dict[str, Any]]:
    return tomllib.loads(files("memories.demo").joinpath("families.toml").read_text(encoding="utf-8"))["families"]


@transaction.atomic
def add_family(family: dict[str, Any], *, now: datetime) -> None:
    """All or nothing, so that a family that is there is whole. No worker sees it until it has been read."""
    parent = _account(family["email"])
    if parent.children.exists():
        return
    children = [
        registering.add_child(
            parent,
            consent=True,
            name=story["name"],
            pronouns=story["pronouns"],
            date_of_birth=(now - timedelta(days=365 * story["age"] + 140)).date(),
        )
        for story in family["children"]
    ]
    for child, story in zip(children, family["children"], strict=True):
        for episode in sorted(story["chats"] + story.get("documents", []), key=lambda episode: -episode["days_ago"]):
            at = now - timedelta(days=episode["days_ago"])
            thread = _add_episode(episode, child, at=at, now=now)
            # Read as of that day, or the dashboard would show two years' learning in one week.
            while messages := windows.next_messages(thread):
                pipeline.learn_from(messages, thread, now=at + timedelta(hours=1))


def new_password(email: str, *, group: str = "", **flags: bool) -> str:
    """Give an account a fresh password, making the account if need be. Only its hash is kept."""
    user, password = _account(email), secrets.token_hex(6)
    vars(user).update(flags)
    user.set_password(password)
    user.save()
    user.groups.set([Group.objects.get(name=group)] if group else [])
    return password


def _account(email: str) -> User:
    user = User.objects.filter(email=email).first() or User.objects.create_user(email)
    EmailAddress.objects.get_or_create(user=user, email=email, defaults={"primary": True, "verified": True})
    return user


def _add_episode(episode: dict[str, Any], child: Child, *, at: datetime, now: datetime) -> Thread:
    if "text" in episode:
        return add_document(child, episode["text"], title=episode["title"], dated=at.date(), now=now)[0]
    conversation = child.conversations.create(created_at=at)
    turns = [
        Said(
            Role.ASSISTANT if turn.startswith(ASSISTANT) else Role.USER,
            turn.removeprefix(ASSISTANT),
            sent_at=at + timedelta(minutes=minute),
        )
        for minute, turn in enumerate(episode["turns"])
    ]
    chat.receive(conversation, turns, now=now)
    return conversation
