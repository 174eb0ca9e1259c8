from children.models.accounts import AccountSession, ApiKey, Owner, User
from children.models.calls import ModelCalls
from children.models.families import Child, ConsentAnswer, Family
from children.models.journal import JournalEntry
from children.models.threads import Conversation, Document, Message, Reading, Role, Thread

__all__ = [
    "AccountSession",
    "ApiKey",
    "Child",
    "ConsentAnswer",
    "Conversation",
    "Document",
    "Family",
    "JournalEntry",
    "Message",
    "ModelCalls",
    "Owner",
    "Reading",
    "Role",
    "Thread",
    "User",
]
