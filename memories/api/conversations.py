from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from children.models import Child, Conversation, Message, Role
from children.models.accounts import conversation_of
from children.models.threads import MAX_MESSAGE_LENGTH
from children.transcripts import Said
from memories import chat, store, threads
from memories.api.base import Endpoint
from memories.api.inputs import Input, Label, Moment, Text
from memories.api.sockets import departure_of
from memories.api.streaming import EVENTS, event, event_stream

MAX_BATCH = 10_000


class ConversationOutput(serializers.Serializer):
    id = serializers.UUIDField()
    child_id = serializers.UUIDField()
    title = serializers.CharField(allow_null=True, help_text="The start of the first message.")
    unread = serializers.IntegerField(help_text="The parent's messages that extraction has not finished.")
    failed = serializers.IntegerField(help_text="Those that it gave up on. Staff can have them read again.")
    created_at = serializers.DateTimeField()


class MessageOutput(serializers.ModelSerializer):
    class Meta:
        model = Message
        fields = ("id", "role", "content", "sent_at", "external_id")
        read_only_fields = fields


class RecordedOutput(serializers.Serializer):
    stored = serializers.IntegerField()
    repeated = serializers.IntegerField(help_text="Left out, as the conversation already has their `external_id`.")


class NewMessage(Input):
    role = serializers.ChoiceField(Role.values)
    content = Text(max_length=MAX_MESSAGE_LENGTH)
    sent_at = Moment(required=False, allow_null=True, help_text="UK time unless it has an offset. Now, if left out.")
    external_id = Label(max_length=200, help_text="Your own id for the message, which makes a retry safe.")


class NewMessages(Input):
    messages = NewMessage(many=True, allow_empty=False, max_length=MAX_BATCH)  # type: ignore[call-arg]


class Question(Input):
    content = Text(max_length=MAX_MESSAGE_LENGTH)


class ThreadDeletion(serializers.Serializer):
    memories = serializers.BooleanField(default=False, help_text="Also delete what was learned from it.")


class ConversationList(ListModelMixin, Endpoint):
    serializer_class = ConversationOutput

    def get_queryset(self) -> QuerySet[Conversation]:
        return threads.conversations_of(self.child).order_by("-created_at", "id")

    def get(self, request: Request, **ids: Any) -> Response:
        """List a child's conversations."""
        return self.list(request)

    @extend_schema(request=None, responses={201: ConversationOutput})
    @transaction.atomic
    def post(self, request: Request, **ids: Any) -> Response:
        """Start a conversation."""
        conversation = Child.objects.lock(self.child.pk).conversations.create()
        return Response(ConversationOutput(self.get_queryset().get(pk=conversation.pk)).data, status=201)


class ConversationEndpoint(Endpoint):
    @cached_property
    def conversation(self) -> Conversation:
        return conversation_of(self.owner, self.kwargs["conversation_id"])


class ConversationDetail(ConversationEndpoint):
    serializer_class = ConversationOutput

    def get(self, request: Request, **ids: Any) -> Response:
        """Get a conversation, and how much of it is still to be read."""
        owned = Conversation.objects.filter(child__in=self.owner.children)
        return Response(ConversationOutput(threads.with_progress(owned).get(pk=ids["conversation_id"])).data)

    @extend_schema(parameters=[ThreadDeletion])
    def delete(self, request: Request, **ids: Any) -> Response:
        """Delete a conversation for good."""
        conversation, options = self.conversation, self.query(ThreadDeletion)
        store.forget_thread(conversation, memories_too=options["memories"], by=self.owner, now=self.now)
        return Response(status=204)


class MessageList(ListModelMixin, ConversationEndpoint):
    serializer_class = MessageOutput

    def get_queryset(self) -> QuerySet[Message]:
        return self.conversation.messages.order_by("-sent_at", "-id")

    def get(self, request: Request, **ids: Any) -> Response:
        """List a conversation's messages."""
        return self.list(request)

    @extend_schema(request=NewMessages, responses={202: RecordedOutput})
    def post(self, request: Request, **ids: Any) -> Response:
        """Record messages, to be learned from in the background.

        Up to 10,000 at a time, stored all or none. There is no reply.
        """
        conversation = self.conversation
        turns = [Said(**message) for message in self.body(NewMessages)["messages"]]
        stored = len(chat.receive(conversation, turns, now=self.now))
        return Response({"stored": stored, "repeated": len(turns) - stored}, status=202)


class Reply(ConversationEndpoint):
    @extend_schema(request=Question, responses={(200, "text/event-stream"): EVENTS})
    def post(self, request: Request, **ids: Any) -> StreamingHttpResponse:
        """Record a message, and stream the assistant's answer.

        The answer is server-sent `{"delta"}` events, then `[DONE]`. Words that explain why there is no proper answer
        come with `"problem"`: `no_reply`, `over_budget` or `consent_outdated`.
        """
        conversation, content = self.conversation, self.body(Question)["content"]
        return event_stream(_events(chat.reply(conversation, content, now=self.now, caller_left=departure_of(request))))


def _events(answer: Iterator[chat.Delta]) -> Iterator[bytes]:
    for delta in answer:
        yield event({"delta": delta.text} | ({"problem": delta.problem} if delta.problem else {}))
    yield b"data: [DONE]\n\n"
