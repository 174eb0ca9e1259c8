from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from memories import store
from memories.api.base import Endpoint
from memories.api.outputs import CandidateOutput, MemoryOutput
from memories.models import MemoryCandidate
from memories.models.memory import choices
from memories.vocabulary import CandidateCategory, Category


class CandidateFilter(django_filters.FilterSet):
    category = django_filters.ChoiceFilter(choices=choices(CandidateCategory))
    memory_category = django_filters.ChoiceFilter(choices=choices(Category))
    document = django_filters.UUIDFilter("origin__document")


class CandidateList(ListModelMixin, Endpoint):
    queryset = MemoryCandidate.objects.none()
    serializer_class = CandidateOutput
    filterset_class = CandidateFilter

    def get_queryset(self) -> QuerySet[MemoryCandidate]:
        waiting = self.child.candidates.waiting().select_related("origin__document").defer("origin__content")
        return waiting.order_by("-created_at", "id")

    def get(self, request: Request, **ids: Any) -> Response:
        """List the facts that wait for the parent's yes or no."""
        return self.list(request)


class Accept(Endpoint):
    @extend_schema(request=None, responses=MemoryOutput)
    def post(self, request: Request, candidate_id: str, **ids: Any) -> Response:
        """Say that a waiting fact is right."""
        memory = store.accept(self.child.candidates.get(pk=candidate_id), by=self.owner, now=self.now)
        return Response(MemoryOutput(memory).data)


class Reject(Endpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, candidate_id: str, **ids: Any) -> Response:
        """Say that a waiting fact is wrong."""
        store.reject(self.child.candidates.get(pk=candidate_id))
        return Response(status=204)
