"""What every page shares: reaching a child through the parent, and the navigation around the page."""

from collections.abc import Callable
from functools import wraps
from typing import cast
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from children.models import Child, User

View = Callable[..., HttpResponse]


def parent_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def child_page(view: View) -> View:
    """Hand the view the parent's own child, and add what the navigation needs to its template's context."""

    @wraps(view)
    def page(request: HttpRequest, child_id: UUID, **ids: UUID) -> HttpResponse:
        children = list(parent_of(request).children.order_by("created_at"))
        child = next((child for child in children if child.pk == child_id), None)
        if child is None:
            raise Http404
        response = view(request, child, **ids)
        if isinstance(response, TemplateResponse):
            response.context_data = {
                "child": child,
                "siblings": [other for other in children if other != child],
                "api": f"/api/children/{child.pk}",
                "to_check": lambda: _count_to_check(child),
                **(response.context_data or {}),
            }
        return response

    return page


def as_download(response: HttpResponse, name: str, extension: str) -> HttpResponse:
    response["Content-Disposition"] = content_disposition_header(True, f"{name}-{timezone.localdate()}.{extension}")
    return response


def _count_to_check(child: Child) -> int:
    if not child.is_remembered:
        return 0
    return child.candidates.count_questions() + child.memories.stale(timezone.now()).count()
