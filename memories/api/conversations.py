import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Left
from django.http import StreamingHttpResponse
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from children.models import Child, Conversation, Message, Role
from children.models.threads import MAX_MESSAGE_LENGTH, PROGRESS
from children.transcripts import Said
from memories import chat, store
from memories.api.base import Endpoint, Input, Moment, Text

MAX_BATCH = 10_000


class ConversationOutput(serializers.Serializer):
    id = serializers.UUIDField()
    child_id = serializers.UUIDField()
    title = serializers.CharField(allow_null=True, help_text="The start of the first message.")
    unread = serializers.IntegerField()
    failed = serializers.IntegerField()
    created_at = serializers.DateTimeField()


class MessageOutput(serializers.ModelSerializer):
    class Meta:
        model = Message
        fields = ("id", "role", "content", "sent_at", "external_id")


class NewMessage(Input):
    role = serializers.ChoiceField(Role.values)
    content = Text(max_length=MAX_MESSAGE_LENGTH)
    sent_at = Moment(required=False, allow_null=True)
    external_id = Text(max_length=200, required=False, allow_blank=True)


class NewMessages(Input):
    messages = NewMessage(many=True, allow_empty=False, max_length=MAX_BATCH)


class Question(Input):
    content = Text(max_length=MAX_MESSAGE_LENGTH)


class ThreadDeletion(serializers.Serializer):
    memories = serializers.BooleanField(default=False, help_text="Also delete what was learned from it.")


def described(conversations: QuerySet[Conversation]) -> QuerySet[Conversation]:
    first = Message.objects.filter(conversation=OuterRef("pk")).order_by("sent_at", "id")
    return conversations.annotate(title=Subquery(first.values(start=Left("content", 80))[:1]), **PROGRESS)


class ConversationList(ListModelMixin, Endpoint):
    serializer_class = ConversationOutput

    def get_queryset(self) -> QuerySet[Conversation]:
        return described(self.child.conversations.order_by("-created_at"))

    def get(self, request: Request, **ids: Any) -> Response:
        return self.list(request)

    @transaction.atomic
    def post(self, request: Request, **ids: Any) -> Response:
        conversation = Child.objects.lock(self.child.pk).conversations.create()
        return Response(ConversationOutput(self.get_queryset().get(pk=conversation.pk)).data, status=201)


class ConversationEndpoint(Endpoint):
    @property
    def matching(self) -> QuerySet[Conversation]:
        return Conversation.objects.filter(pk=self.kwargs["conversation_id"], child__in=self.owner.children)

    @cached_property
    def conversation(self) -> Conversation:
        return self.matching.select_related("child").get()


class ConversationDetail(ConversationEndpoint):
    def get(self, request: Request, **ids: Any) -> Response:
        return Response(ConversationOutput(described(self.matching).get()).data)

    def delete(self, request: Request, **ids: Any) -> Response:
        conversation, options = self.conversation, self.query(ThreadDeletion)
        store.forget_thread(conversation, memories_too=options["memories"], by=self.owner, now=self.now)
        return Response(status=204)


class MessageList(ListModelMixin, ConversationEndpoint):
    serializer_class = MessageOutput

    def get_queryset(self) -> QuerySet[Message]:
        return self.conversation.messages.order_by("-sent_at", "-id")

    def get(self, request: Request, **ids: Any) -> Response:
        return self.list(request)

    def post(self, request: Request, **ids: Any) -> Response:
        conversation = self.conversation
        turns = [Said(**message) for message in self.body(NewMessages)["messages"]]
        stored = len(chat.receive(conversation, turns, now=self.now))
        return Response({"stored": stored, "repeated": len(turns) - stored}, status=202)


class Reply(ConversationEndpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A client may well ask for text/event-stream alone. Errors are still JSON.
        return super().perform_content_negotiation(request, force=True)

    def post(self, request: Request, **ids: Any) -> StreamingHttpResponse:
        answer = chat.reply(self.conversation, self.body(Question)["content"], now=self.now)
        headers = {"X-Accel-Buffering": "no"}
        return StreamingHttpResponse(_events(answer), content_type="text/event-stream", headers=headers)


def _events(answer: Iterator[str]) -> Iterator[str]:
    for delta in answer:
        yield f"data: {json.dumps({'delta': delta})}\n\n"
    yield "data: [DONE]\n\n"
