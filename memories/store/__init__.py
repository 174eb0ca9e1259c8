"""The one writer of memories. Pages, API, admin and tasks call these verbs and hold no rules of their own.

Every verb takes the child's lock and reads the rows again under it, so what a caller loaded earlier is never trusted.
A reviewer's verbs are in `reviewing`. Only erasure and withdrawing consent remove rows without the store.
"""

from memories.store.editing import confirm, correct, end, move, resume
from memories.store.forgetting import forget, forget_all, forget_thread, purge, restore
from memories.store.learning import Lesson, accept, add, reject, remember, vouch_for

__all__ = [
    "Lesson",
    "accept",
    "add",
    "confirm",
    "correct",
    "end",
    "forget",
    "forget_all",
    "forget_thread",
    "move",
    "purge",
    "reject",
    "remember",
    "restore",
    "resume",
    "vouch_for",
]
