"""How memories, and what surrounds them, are shown."""

from typing import Any

from django.utils import timezone
from rest_framework import serializers

from children.models import Message
from memories import classifying
from memories.models import Memory, MemoryCandidate, MemoryEvent
from memories.vocabulary import Category, ContentType, ExtractedType, MemoryType, StaleReason, State


class OriginOutput(serializers.Serializer):
    """The message or the document that a fact came from."""

    kind = serializers.ChoiceField(["message", "document"])
    id = serializers.CharField(help_text="Of the message, or of the document.")
    child_id = serializers.UUIDField(help_text="Whose conversation or document it is.")
    said_at = serializers.DateTimeField()
    conversation_id = serializers.UUIDField(allow_null=True)
    title = serializers.CharField(allow_null=True)
    page = serializers.IntegerField(allow_null=True)
    section = serializers.CharField(allow_null=True)

    def to_representation(self, message: Message) -> dict[str, Any]:
        document = message.document
        return super().to_representation(
            {
                "kind": "document" if document else "message",
                "id": document.pk if document else message.pk,
                "child_id": message.child_id,
                "said_at": message.sent_at,
                "conversation_id": message.conversation_id,
                "title": document and document.title,
                "page": message.page,
                "section": message.heading or None,
            }
        )


class MemoryOutput(serializers.ModelSerializer):
    child_id = serializers.UUIDField()
    state = serializers.ChoiceField(list(State))
    origin = OriginOutput(allow_null=True)
    is_stale = serializers.SerializerMethodField()
    stale_reason = serializers.SerializerMethodField()
    extracted_type = serializers.SerializerMethodField()
    memory_type = serializers.SerializerMethodField()

    class Meta:
        model = Memory
        fields = (
            *("id", "child_id", "category", "fact", "status", "state", "confidence", "quote", "origin", "pinned"),
            *("is_stale", "stale_reason", "supersedes", "tags", "source"),
            *("extracted_type", "extracted_key", "memory_type", "content_type"),
            *("created_at", "updated_at", "confirmed_at", "stale_at", "asked_at", "deleted_at"),
        )
        read_only_fields = fields

    def get_is_stale(self, memory: Memory) -> bool:
        return memory.is_stale_at(timezone.now())

    def get_stale_reason(self, memory: Memory) -> StaleReason | None:
        return StaleReason(memory.stale_reason) if self.get_is_stale(memory) else None

    def get_extracted_type(self, memory: Memory) -> ExtractedType | None:
        return ExtractedType(memory.extracted_type) if memory.extracted_type else None

    def get_memory_type(self, memory: Memory) -> MemoryType:
        return classifying.memory_type(memory.fact, Category(memory.category), ContentType(memory.content_type))


class CandidateOutput(serializers.ModelSerializer):
    child_id = serializers.UUIDField()
    origin = OriginOutput()

    class Meta:
        model = MemoryCandidate
        fields = (
            *("id", "child_id", "fact", "category", "memory_category", "status", "confidence"),
            *("quote", "origin", "reason", "created_at"),
        )
        read_only_fields = fields


class StepOutput(serializers.Serializer):
    at = serializers.DateTimeField(source="happened_at")
    event = serializers.CharField(source="kind")
    memory_id = serializers.UUIDField()
    fact = serializers.CharField(source="memory.fact")
    category = serializers.CharField(source="memory.category")
    state = serializers.CharField(source="memory.state")
    replaced = serializers.SerializerMethodField()
    origin = OriginOutput(allow_null=True)

    def get_replaced(self, step: MemoryEvent) -> str | None:
        return step.replaced.fact if step.replaced and not step.replaced.deleted_at else None
