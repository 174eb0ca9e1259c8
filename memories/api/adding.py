from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memories import store
from memories.api.base import Endpoint, Moment, Text
from memories.api.memories import MemoryInput
from memories.api.outputs import MemoryOutput
from memories.models.memory import MAX_FACT_LENGTH


class NewMemory(MemoryInput):
    child_id = serializers.UUIDField()
    text = Text(max_length=MAX_FACT_LENGTH)
    source = Text(max_length=100, required=False, allow_blank=True)  # type: ignore[assignment]
    observed_at = Moment(required=False, allow_null=True)


class AddMemory(Endpoint):
    def post(self, request: Request, **ids: Any) -> Response:
        fields = self.body(NewMemory)
        child = self.owner.children.get(pk=fields.pop("child_id"))
        memory, is_new = store.add(child, **fields, by=self.owner, now=self.now)
        return Response(MemoryOutput(memory).data, status=201 if is_new else 200)
