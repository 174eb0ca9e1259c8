from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from children.models.threads import MAX_MESSAGE_LENGTH
from memories import recall, store, timeline
from memories.api.base import Endpoint, Input, Text
from memories.api.filters import MemoryFilter
from memories.api.outputs import ContextOutput, MemoryOutput, StepOutput
from memories.models import Memory, MemoryEvent
from memories.models.memory import MAX_FACT_LENGTH
from memories.vocabulary import Category

MAX_TAGS = 20


class Tags(serializers.ListField):
    child = Text(max_length=50)

    def to_internal_value(self, data: Any) -> list[str]:
        if isinstance(data, list) and len(data) > MAX_TAGS:
            self.fail("max_length", max_length=MAX_TAGS)
        return list(dict.fromkeys(tag.lower()[:50] for tag in super().to_internal_value(data)))


class MemoryInput(Input):
    server_managed = frozenset({*MemoryOutput.Meta.fields, "fact_hash", "is_active"})

    category = serializers.ChoiceField(list(Category), required=False)
    tags = Tags(required=False, max_length=MAX_TAGS)


class Correction(MemoryInput):
    fact = Text(max_length=MAX_FACT_LENGTH, required=False)
    pinned = serializers.BooleanField(required=False)


class Destination(Input):
    child_id = serializers.UUIDField()


class ContextQuery(serializers.Serializer):
    q = Text(max_length=MAX_MESSAGE_LENGTH, default="", allow_blank=True)


class MemoryCollection(ListModelMixin, Endpoint):
    serializer_class = MemoryOutput
    filterset_class = MemoryFilter

    def get_queryset(self) -> QuerySet[Memory]:
        return self.child.memories.with_origins().order_by("-created_at", "id")

    def get(self, request: Request, **ids: Any) -> Response:
        return self.list(request)


class MemoryList(MemoryCollection):
    def delete(self, request: Request, **ids: Any) -> Response:
        child = self.child
        # `?category=school` would look like deleting some, and delete all.
        if filters := request.query_params.keys() & MemoryFilter.base_filters.keys():
            raise serializers.ValidationError(
                {name: ["This deletes every memory; it takes no filter."] for name in filters}
            )
        return Response({"deleted": store.forget_all(child, by=self.owner, now=self.now)})


class MemoryCount(MemoryCollection):
    def get(self, request: Request, **ids: Any) -> Response:
        return Response({"count": self.filter_queryset(self.get_queryset()).count()})


class StaleList(MemoryCollection):
    def get_queryset(self) -> QuerySet[Memory]:
        return super().get_queryset() & self.child.memories.stale(self.now)


class MemoryEndpoint(Endpoint):
    @cached_property
    def memory(self) -> Memory:
        return self.child.memories.with_origins().get(pk=self.kwargs["memory_id"])


class MemoryDetail(MemoryEndpoint):
    def get(self, request: Request, **ids: Any) -> Response:
        return Response(MemoryOutput(self.memory).data)

    def patch(self, request: Request, **ids: Any) -> Response:
        return Response(
            MemoryOutput(store.correct(self.memory, **self.body(Correction), by=self.owner, now=self.now)).data
        )

    def delete(self, request: Request, **ids: Any) -> Response:
        store.forget(self.memory, by=self.owner, now=self.now)
        return Response(status=204)


class Confirm(MemoryEndpoint):
    def post(self, request: Request, **ids: Any) -> Response:
        return Response(MemoryOutput(store.confirm(self.memory, by=self.owner, now=self.now)).data)


class Restore(MemoryEndpoint):
    def post(self, request: Request, **ids: Any) -> Response:
        return Response(MemoryOutput(store.restore(self.memory, by=self.owner, now=self.now)).data)


class Move(MemoryEndpoint):
    def post(self, request: Request, **ids: Any) -> Response:
        memory, sibling = self.memory, self.owner.children.get(pk=self.body(Destination)["child_id"])
        return Response(MemoryOutput(store.move(memory, to=sibling, by=self.owner, now=self.now)).data)


class Context(Endpoint):
    def get(self, request: Request, **ids: Any) -> Response:
        context = recall.context_for(self.child, question=self.query(ContextQuery)["q"], now=self.now)
        return Response(ContextOutput(context).data)


class Timeline(ListModelMixin, Endpoint):
    serializer_class = StepOutput

    def get_queryset(self) -> QuerySet[MemoryEvent]:
        return timeline.steps_of(self.child)

    def get(self, request: Request, **ids: Any) -> Response:
        return self.list(request)
