"""The one endpoint of the REST API that is for staff."""

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dashboard import access, statistics
from memories.vocabulary import Category


class IsAdmittedStaff(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return access.is_admitted(request)


class CategoryStats(serializers.Serializer):
    category = serializers.ChoiceField([category.value for category in Category])
    count = serializers.IntegerField()
    stale = serializers.IntegerField()


class MemoryStats(serializers.Serializer):
    total = serializers.IntegerField()
    stale = serializers.IntegerField()
    by_category = CategoryStats(many=True)


class MemoryStatsEndpoint(APIView):
    permission_classes = (IsAdmittedStaff,)

    @extend_schema(operation_id="memory_stats", summary="Count active memories", tags=["Staff"], responses=MemoryStats)
    def get(self, request: Request) -> Response:
        """Across all children, by category. It needs a staff sign-in: a key is never staff."""
        return Response(statistics.memory_stats(timezone.now()))
