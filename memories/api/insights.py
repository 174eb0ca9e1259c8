from typing import Any

from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from memories import insights
from memories.api.base import Endpoint
from memories.models import Memory
from memories.vocabulary import MemoryType


class InsightOutput(serializers.Serializer):
    memory_type = serializers.ChoiceField([MemoryType.INSIGHT.value, MemoryType.NARRATIVE.value])
    kind = serializers.ChoiceField([kind.value for kind in insights.Kind])
    text = serializers.CharField(help_text="Worded for the parent.")
    memory_ids = serializers.ListField(child=serializers.UUIDField(), help_text="The memories that it follows from.")


class InsightList(ListModelMixin, Endpoint):
    queryset = Memory.objects.none()
    serializer_class = InsightOutput
    filter_backends = ()

    def get_queryset(self) -> Any:
        return insights.insights_for(self.child, now=self.now)

    def get(self, request: Request, **ids: Any) -> Response:
        """List what follows from several memories together.

        Nothing here is stored: deleting or correcting a memory changes the answer at once.
        """
        return self.list(request)
