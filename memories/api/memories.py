from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from memories import store, timeline
from memories.api.base import Endpoint
from memories.api.filters import MemoryFilter
from memories.api.inputs import Flag, Input, Text
from memories.api.outputs import MemoryOutput, StepOutput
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
    pinned = Flag(required=False)


class Destination(Input):
    child_id = serializers.UUIDField(help_text="A sibling's id.")


class CountOutput(serializers.Serializer):
    count = serializers.IntegerField()


class DeletedOutput(serializers.Serializer):
    deleted = serializers.IntegerField()


class MemoryCollection(Endpoint):
    queryset = Memory.objects.none()
    serializer_class = MemoryOutput
    filterset_class = MemoryFilter

    def get_queryset(self) -> QuerySet[Memory]:
        return self.child.memories.with_origins().order_by("-created_at", "id")


class MemoryList(ListModelMixin, MemoryCollection):
    def get(self, request: Request, **ids: Any) -> Response:
        """List a child's memories: the active ones, unless `state` says otherwise."""
        return self.list(request)

    @extend_schema(responses={200: DeletedOutput})
    def delete(self, request: Request, **ids: Any) -> Response:
        """Forget everything about a child. Each memory can be restored for 90 days."""
        child = self.child
        # `?category=school` would look like deleting some, and delete all.
        if filters := request.query_params:
            raise serializers.ValidationError(
                {name: ["This deletes every memory; it takes no filter."] for name in filters}
            )
        return Response({"deleted": store.forget_all(child, by=self.owner, now=self.now)})


class MemoryCount(MemoryCollection):
    @extend_schema(responses=CountOutput, filters=True)
    def get(self, request: Request, **ids: Any) -> Response:
        """Count a child's memories."""
        return Response({"count": self.filter_queryset(self.get_queryset()).count()})


class StaleList(ListModelMixin, MemoryCollection):
    def get_queryset(self) -> QuerySet[Memory]:
        return super().get_queryset() & self.child.memories.stale(self.now)

    def get(self, request: Request, **ids: Any) -> Response:
        """List the memories that may be out of date."""
        return self.list(request)


class MemoryEndpoint(Endpoint):
    serializer_class = MemoryOutput

    @cached_property
    def memory(self) -> Memory:
        return self.child.memories.with_origins().get(pk=self.kwargs["memory_id"])


class MemoryDetail(MemoryEndpoint):
    def get(self, request: Request, **ids: Any) -> Response:
        """Get a memory."""
        return Response(MemoryOutput(self.memory).data)

    @extend_schema(request=Correction)
    def patch(self, request: Request, **ids: Any) -> Response:
        """Correct a memory.

        New wording is a new memory, with a new `id`.
        """
        return Response(
            MemoryOutput(store.correct(self.memory, **self.body(Correction), by=self.owner, now=self.now)).data
        )

    def delete(self, request: Request, **ids: Any) -> Response:
        """Forget a memory. It can be restored for 90 days."""
        store.forget(self.memory, by=self.owner, now=self.now)
        return Response(status=204)


class Confirm(MemoryEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, **ids: Any) -> Response:
        """Say that a memory is still true."""
        return Response(MemoryOutput(store.confirm(self.memory, by=self.owner, now=self.now)).data)


class Restore(MemoryEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, **ids: Any) -> Response:
        """Undo a deletion."""
        return Response(MemoryOutput(store.restore(self.memory, by=self.owner, now=self.now)).data)


class End(MemoryEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, **ids: Any) -> Response:
        """Say that a memory is no longer true. It stays on the timeline."""
        return Response(MemoryOutput(store.end(self.memory, by=self.owner, now=self.now)).data)


class Resume(MemoryEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, **ids: Any) -> Response:
        """Undo saying that it is no longer true."""
        return Response(MemoryOutput(store.resume(self.memory, by=self.owner, now=self.now)).data)


class Move(MemoryEndpoint):
    @extend_schema(request=Destination)
    def post(self, request: Request, **ids: Any) -> Response:
        """Move a memory to a sibling."""
        memory, sibling = self.memory, self.owner.children.get(pk=self.body(Destination)["child_id"])
        return Response(MemoryOutput(store.move(memory, to=sibling, by=self.owner, now=self.now)).data)


class Timeline(ListModelMixin, Endpoint):
    serializer_class = StepOutput

    def get_queryset(self) -> QuerySet[MemoryEvent]:
        return timeline.steps_of(self.child)

    def get(self, request: Request, **ids: Any) -> Response:
        """List what happened, by when it happened. Replaced facts are included."""
        return self.list(request)
