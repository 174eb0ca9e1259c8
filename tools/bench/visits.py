"""The requests to time. Reading ones are found from the routes, so a new page is measured without being listed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.contrib import admin
from django.urls import URLResolver, get_resolver, reverse

CHILD = "/api/children/<child_id>"
MEMORY = f"{CHILD}/memories/<memory_id>"
CONVERSATION = "/api/conversations/<conversation_id>"
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
# Sign-in pages are allauth's, closing an account asks for a password first, and `tools.bench.proxy` times the proxy.
LEFT_OUT = ("/accounts/", "/account/close", "/v1/")
STAFF = ("/admin/", "/api/admin/")


@dataclass(frozen=True)
class Visit:
    """`<name>` stands for an id, and `<n>` for the number of the round."""

    path: str
    method: str = "GET"
    body: Any = None

    def __str__(self) -> str:
        return f"{self.method} {PARAMETER.sub(':id', self.path)}".replace("/api/children/:id", "C")


SEARCHES = [
    Visit(f"{CHILD}/context?q=What+can+I+put+in+her+packed+lunch"),
    Visit(f"{CHILD}/memories?q=school"),
    Visit(f"{CHILD}/memories?memory_type=event"),
    Visit(f"{CHILD}/memories?state=all&limit=500"),
]
# In an order that can be repeated.
WRITES = [
    Visit("/api/memory/add", "POST", {"child_id": "<child_id>", "text": "Loves the number <n> bus"}),
    Visit(MEMORY, "PATCH", {"tags": ["round <n>"]}),
    Visit(f"{MEMORY}/confirm", "POST"),
    Visit(f"{MEMORY}/end", "POST"),
    Visit(f"{MEMORY}/resume", "POST"),
    Visit(MEMORY, "DELETE"),
    Visit(f"{MEMORY}/restore", "POST"),
    Visit(CHILD, "PATCH", {"pronouns": "she"}),
    Visit(f"{CHILD}/conversations", "POST", {}),
    Visit(f"{CONVERSATION}/messages", "POST", {"messages": [{"role": "user", "content": "Thanks, that is tip <n>."}]}),
    Visit(f"{CONVERSATION}/reply", "POST", {"content": "What could we try for bedtime, day <n>?"}),
]
STAFF_SEARCHES = [
    Visit("/admin/review?category=behaviour"),
    Visit("/admin/review?reason=changed_school"),
    Visit("/admin/review?days=365&category=school"),
    Visit("/admin/memories/memory/?category=ehcp&state=deleted"),
    Visit("/admin/memories/memory/?q=<child_id>"),
    Visit("/admin/memories/memory/<memory_id>/change/"),
    Visit("/admin/memories/memorycandidate/?decision=waiting"),
    Visit("/admin/children/child/<child_id>/change/"),
    Visit("/admin/privacy/find?q=Zara+9"),
    Visit("/admin/privacy/find?q=parent1234@example.com"),
    Visit("/admin/privacy/child/<child_id>"),
]


def for_a_parent() -> list[Visit]:
    return [Visit(path) for path in _routes() if not path.startswith(LEFT_OUT + STAFF)] + SEARCHES


def for_staff() -> list[Visit]:
    ours = [route for route in _routes() if route.startswith(STAFF) and "<" not in route]
    lists = [reverse(f"admin:{m._meta.app_label}_{m._meta.model_name}_changelist") for m in admin.site._registry]
    return [Visit(path) for path in ("/admin/", *ours, *lists)] + STAFF_SEARCHES


def _routes(resolver: Any = None, prefix: str = "/") -> Iterator[str]:
    for entry in (resolver or get_resolver()).url_patterns:
        if not isinstance(entry, URLResolver):
            yield prefix + str(entry.pattern)
        elif entry.namespace != "admin":
            yield from _routes(entry, prefix + str(entry.pattern))
