"""Examples for the OpenAPI description, by the name of their shape. The family is invented."""

from typing import Any

CHILD_ID = "6f1c1c0e-5d0b-4a53-9a5e-2f6b8f0c7d11"
CONVERSATION_ID = "b3a4e7d2-8c19-4f60-b1d7-93e5a0c2f448"
MEMORY_ID = "0d9e2b74-31aa-4c8e-8f02-6c7d5e1b9a30"
SAID = "Alfie has dyslexia and goes to Oakfield Primary."
AT = "2026-09-08T18:30:00+01:00"

_CHILD = {"name": "Alfie", "consent": True, "pronouns": "he", "date_of_birth": "2018-03-14", "external_id": "user-42"}
_ORIGIN = {
    "kind": "message",
    "id": "17",
    "child_id": CHILD_ID,
    "said_at": AT,
    "conversation_id": CONVERSATION_ID,
    **dict.fromkeys(("title", "page", "section")),
}

EXAMPLES: dict[str, Any] = {
    "NewChild": _CHILD,
    "PatchedChildChange": {"pronouns": "they"},
    "ChildOutput": {
        "id": CHILD_ID,
        **_CHILD,
        "family": "",
        "consent_outdated": False,
        "restricted": False,
        "created_at": AT,
    },
    "ChatRequest": {"model": "gpt-4o", "messages": [{"role": "user", "content": SAID}]},
    "ConversationOutput": {
        "id": CONVERSATION_ID,
        "child_id": CHILD_ID,
        "title": SAID,
        "unread": 0,
        "failed": 0,
        "created_at": AT,
    },
    "NewMessages": {"messages": [{"role": "user", "content": SAID, "sent_at": AT, "external_id": "message-1"}]},
    "RecordedOutput": {"stored": 1, "repeated": 0},
    "Question": {"content": "How can school help with his reading?"},
    "ContextQuery": {"q": "How can school help with his reading?"},
    "ContextOutput": {"context": "CHILD CONTEXT:\nDIAGNOSIS: Has dyslexia", "memory_ids": [MEMORY_ID], "omitted": 0},
    "PatchedCorrection": {"fact": "Has dyslexia and dyscalculia"},
    "NewMemory": {"child_id": CHILD_ID, "text": "Calmed by the trampoline", "category": "preference"},
    "NewDocument": {"title": "Clinic letter", "text": "Alfie has a diagnosis of dyslexia.", "dated": "2026-09-01"},
    "MemoryOutput": {
        "id": MEMORY_ID,
        "child_id": CHILD_ID,
        "category": "diagnosis",
        "fact": "Has dyslexia",
        "status": "current",
        "state": "active",
        "confidence": 0.95,
        "quote": "Alfie has dyslexia",
        "origin": _ORIGIN,
        "pinned": False,
        "is_stale": False,
        "tags": [],
        "source": "",
        "extracted_type": "fact",
        "extracted_key": "dyslexia",
        "memory_type": "fact",
        "content_type": "conversation",
        **dict.fromkeys(("created_at", "updated_at", "confirmed_at"), AT),
        **dict.fromkeys(("stale_reason", "supersedes", "stale_at", "asked_at", "deleted_at")),
    },
    "Error": {
        "code": "invalid",
        "detail": "name: This field is required.",
        "fields": {"name": ["This field is required."]},
    },
    "ProxyError": {
        "error": {"message": "Not found.", "type": "invalid_request_error", "param": None, "code": "not_found"}
    },
}
