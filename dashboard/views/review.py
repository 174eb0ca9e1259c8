import json
from typing import Any

from django import forms
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe
from rest_framework import serializers

from children.errors import WrongStateError
from children.models import User
from dashboard import paging, review
from dashboard.access import staff_member
from dashboard.models import AuditEntry
from dashboard.site import show, staff_page
from memories.models.memory import choices
from memories.vocabulary import Category

AGES = {7: "A week or more", 30: "A month or more", 90: "Three months or more", 365: "A year or more"}


class Filters(forms.Form):
    category = forms.ChoiceField(choices=[("", "Any category"), *choices(Category)], required=False)
    reason = forms.ChoiceField(choices=[("", "Any reason"), *review.REASONS.items()], required=False)
    days = forms.TypedChoiceField(
        label="Stale for", choices=[("", "Any time"), *AGES.items()], coerce=int, empty_value=None, required=False
    )


class Seen(serializers.Serializer):
    id = serializers.UUIDField()
    version = serializers.DateTimeField()


class Decisions(serializers.Serializer):
    decision = serializers.ChoiceField(list(review.DECISIONS))
    memories = serializers.ListField(child=Seen(), min_length=1, max_length=paging.PAGE_SIZE)


@staff_page("memories.review_memory")
@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    filters = Filters(request.GET, label_suffix="")
    if not filters.is_valid():
        return show(request, "review", "Review queue", filters=filters, status=400)
    waiting = review.queue(timezone.now(), **filters.cleaned_data)
    page = paging.page_of(waiting, review.ORDER, request.GET.get("after"))
    AuditEntry.record(AuditEntry.Action.READ_QUEUE, by=staff_member(request), children=(m.child_id for m in page.rows))
    size = review.size_of(waiting)
    return show(request, "review", "Review queue", filters=filters, page=page, size=size, most=review.COUNTED_UP_TO)


@staff_page("memories.review_memory")
@require_POST
def decide(request: HttpRequest) -> JsonResponse:
    """Each memory is decided by itself, so one that has changed meanwhile does not hold up the rest."""
    try:
        form = Decisions(data=json.loads(request.body))
    except (ValueError, RecursionError):
        return JsonResponse({"body": ["This is not JSON."]}, status=400)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    decision, user = form.validated_data["decision"], staff_member(request)
    return JsonResponse({"results": [_decide_one(decision, seen, user) for seen in form.validated_data["memories"]]})


def _decide_one(decision: str, seen: dict[str, Any], user: User) -> dict[str, Any]:
    try:
        memory = review.decide(decision, seen["id"], seen_at_version=seen["version"], by=user, now=timezone.now())
    except WrongStateError as refusal:
        return {"id": seen["id"], "refused": str(refusal)}
    except ObjectDoesNotExist:
        return {"id": seen["id"], "refused": "This memory no longer exists."}
    return {"id": memory.pk, "version": memory.updated_at.isoformat()}
