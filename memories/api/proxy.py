from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase, JsonResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from children import transcripts
from children.errors import BadValueError
from children.models import ApiKey, Conversation
from children.models.accounts import child_of
from children.prepared import only, prepared
from memories import proxy
from memories.api.base import Endpoint
from memories.api.errors import Unavailable
from memories.api.sockets import departure_of
from memories.api.streaming import EVENTS, event, event_stream
from memories.completions import ModelError, Piece

CHILD, CONVERSATION, MEMORY = "X-Spektra-Child", "X-Spektra-Conversation", "X-Spektra-Memory"


class HasKey(IsAuthenticated):
    """A parent's cookie is not enough: the caller chooses the size of each request, and the operator pays."""

    message = "The proxy needs an API key."

    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.user, ApiKey)


class NoModel(Unavailable):
    default_code = "no_model"
    default_detail = "This site has no model to forward to. Its operator can name one with SPEKTRA_MODEL."


class ChatRequest(serializers.Serializer):
    """Any other parameter is passed on as it is. `model` and `store` are replaced."""

    messages = serializers.ListField(child=serializers.DictField(), min_length=1)
    model = serializers.CharField(required=False)
    stream = serializers.BooleanField(required=False)


class ChatCompletions(Endpoint):
    permission_classes = (HasKey,)

    @extend_schema(
        request=ChatRequest,
        parameters=[
            OpenApiParameter(CHILD, UUID, "header", required=True, description="The child's `id`."),
            OpenApiParameter(CONVERSATION, UUID, "header", description="Without it, one standing conversation."),
            OpenApiParameter(
                MEMORY,
                location="header",
                response=[200],
                enum=["on", "no_consent", "restricted", "consent_outdated"],
                description="Whether the child's memories were given to the model, or why not.",
            ),
        ],
        responses={(200, "application/json"): dict, (200, "text/event-stream"): EVENTS},
    )
    def post(self, request: Request) -> HttpResponseBase:
        """Chat through the site's model, with the child's memory.

        OpenAI's chat completions. The child's context goes before the system prompt, and the last user message and the
        reply are recorded.
        """
        body, conversation = _checked(request.data), self._conversation()
        if not settings.MODEL:
            raise NoModel
        try:
            answer, pieces = proxy.forward(body, conversation, now=self.now, caller_left=departure_of(request))
            response: HttpResponseBase
            if answer.streamed:
                response = event_stream(_relayed(pieces))
            else:
                response = HttpResponse(b"".join(piece.raw for piece in pieces), content_type="application/json")
        except ModelError as error:
            return JsonResponse(error.body, status=error.status, headers=dict(error.headers))
        ours = {CONVERSATION: str(conversation.pk), MEMORY: proxy.why_not_remembered(conversation.child) or "on"}
        for name, value in (answer.headers | ours).items():
            response[name] = value
        return response

    def _conversation(self) -> Conversation:
        child = child_of(self.owner, self._id_in(CHILD))
        if self.request.headers.get(CONVERSATION):
            conversation = only(_named(child.pk, self._id_in(CONVERSATION)), Conversation)
        else:
            conversation = next(iter(_standing(child.pk)), None) or transcripts.standing_conversation(child)
        conversation.child = child
        return conversation

    def _id_in(self, header: str) -> UUID:
        try:
            return UUID(self.request.headers.get(header, ""))
        except ValueError:
            raise BadValueError(header, "Send this header with the id that Spektra gave you.") from None


def _checked(body: Any) -> dict[str, Any]:
    """Only what the proxy itself reads is checked. The rest is for the model to judge."""
    messages = body.get("messages")
    if not isinstance(messages, list) or not messages:
        raise exceptions.ValidationError({"messages": ["Send a list of one or more messages."]})
    for index, message in enumerate(messages):
        if not isinstance(message, dict) or not isinstance(message.get("role"), str):
            raise exceptions.ValidationError({f"messages.{index}": ["Each message is an object with a role."]})
    return body


def _relayed(pieces: Generator[Piece, None, None]) -> Iterator[bytes]:
    with closing(pieces):
        try:
            yield from (piece.raw for piece in pieces)
        except ModelError as error:
            # The status has gone already. OpenAI's clients raise on this event.
            yield event(error.body)


@prepared
def _named(child_id: UUID, conversation_id: UUID) -> QuerySet[Conversation]:
    return Conversation.objects.filter(child=child_id, pk=conversation_id)


@prepared
def _standing(child_id: UUID) -> QuerySet[Conversation]:
    return Conversation.objects.filter(child=child_id, standing=True)
