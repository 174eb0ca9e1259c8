"""The block of memories that a client puts before its own system prompt."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from children.models.threads import MAX_MESSAGE_LENGTH
from memories import recall
from memories.api.base import Endpoint
from memories.api.inputs import Text


class ContextQuery(serializers.Serializer):
    q = Text(max_length=MAX_MESSAGE_LENGTH, default="", allow_blank=True, help_text="The parent's latest message.")


class ContextOutput(serializers.Serializer):
    context = serializers.CharField(source="text", allow_blank=True)  # type: ignore[assignment]
    memory_ids = serializers.ListField(child=serializers.UUIDField())
    omitted = serializers.IntegerField()


class Context(Endpoint):
    serializer_class = ContextOutput
    # Shared, as building their fields takes a sixth of the request.
    input, output = ContextQuery(), ContextOutput()

    @extend_schema(parameters=[ContextQuery])
    def get(self, request: Request, **ids: Any) -> Response:
        """Get the block to put before your system prompt."""
        return self._ranked_for(request.query_params.dict())

    @extend_schema(request=ContextQuery)
    def post(self, request: Request, **ids: Any) -> Response:
        """Get the same block, keeping the parent's message out of the URL.

        A URL is limited in length, and is written to access logs.
        """
        return self._ranked_for(request.data)

    def _ranked_for(self, given: Any) -> Response:
        question = self.input.run_validation(given)["q"]
        context = recall.context_for(self.child, question=question, now=self.now)
        return Response(self.output.to_representation(context))
