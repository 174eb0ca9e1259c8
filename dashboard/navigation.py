"""The staff menu, which is also the admin's front page."""

from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from dashboard.access import staff_member


class Link(NamedTuple):
    section: str
    label: str
    route: str
    permission: str | None
    purpose: str


def _list(section: str, label: str, model: str, purpose: str) -> Link:
    app, name = model.split(".")
    return Link(section, label, f"admin:{app}_{name}_changelist", f"{app}.view_{name}", purpose)


LINKS = (
    Link("Memory", "System health", "system_health", None, "What is remembered, and whether learning keeps up."),
    Link("Memory", "Review queue", "review", "memories.review_memory", "Stale memories, the most important first."),
    _list("Memory", "Memories", "memories.memory", "Each fact, and what has happened to it."),
    _list("Memory", "Candidates", "memories.memorycandidate", "What extraction proposed, and what was decided."),
    Link("Privacy", "Find a family", "find_family", "dashboard.add_privacyrequest", "Start here to log a request."),
    _list("Privacy", "Requests", "dashboard.privacyrequest", "Erasure, access and restriction, by deadline."),
    _list("Privacy", "Children", "children.child", "Each child’s consent, and how much is held."),
    _list("Privacy", "Erasure receipts", "memories.erasurereceipt", "Proof of each erasure, with no personal data."),
    _list("Privacy", "Audit log", "dashboard.auditentry", "Who on the staff read or changed what."),
    _list("Access", "API keys", "children.apikey", "Create and revoke keys, and see their last use."),
    Link("Access", "Staff", "staff", "children.change_user", "Give and take away roles."),
)


def links_for(request: HttpRequest) -> list[dict[str, Any]]:
    user = staff_member(request)
    allowed = [(link, reverse(link.route)) for link in LINKS if not link.permission or user.has_perm(link.permission)]
    return [link._asdict() | {"url": url, "current": request.path.startswith(url)} for link, url in allowed]
