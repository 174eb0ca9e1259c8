from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from children import registering
from children.models import Child
from memories import consent, erasure, export
from memories.api.base import Endpoint, Input, Text


class ChildOutput(serializers.ModelSerializer):
    family = serializers.CharField(source="family.label")
    consent_outdated = serializers.BooleanField()

    class Meta:
        model = Child
        fields = (
            *("id", "name", "date_of_birth", "pronouns", "family", "external_id"),
            *("consent", "consent_outdated", "restricted", "created_at"),
        )


class ChildDetails(Input):
    name = Text(max_length=100)
    consent = serializers.BooleanField()
    date_of_birth = serializers.DateField(required=False, allow_null=True)
    pronouns = serializers.ChoiceField(Child.Pronouns.values, required=False, allow_blank=True)
    external_id = Text(max_length=200, required=False, allow_blank=True)

    def validate_date_of_birth(self, born: date | None) -> date | None:
        if born and not date(1900, 1, 1) <= born <= timezone.localdate():
            raise serializers.ValidationError("Enter a date in the past.")
        return born


class NewChild(ChildDetails):
    family = Text(max_length=200, required=False, allow_blank=True)


class ChildChange(ChildDetails):
    restricted = serializers.BooleanField()


class ReceiptOutput(serializers.Serializer):
    id = serializers.UUIDField()
    erased_at = serializers.DateTimeField(source="created_at")
    counts = serializers.DictField(child=serializers.IntegerField())
    note = serializers.CharField()


class ChildList(ListModelMixin, Endpoint):
    serializer_class = ChildOutput
    filterset_fields = ("external_id",)

    def get_queryset(self) -> QuerySet[Child]:
        return self.owner.children.select_related("family").order_by("-created_at")

    def get(self, request: Request) -> Response:
        return self.list(request)

    def post(self, request: Request) -> Response:
        return Response(ChildOutput(registering.add_child(self.owner, **self.body(NewChild))).data, status=201)


class ChildDetail(Endpoint):
    def get(self, request: Request, **ids: Any) -> Response:
        return Response(ChildOutput(self.child).data)

    @transaction.atomic
    def patch(self, request: Request, **ids: Any) -> Response:
        child, changes = self.child, self.body(ChildChange, partial=True)
        if "consent" in changes:
            consent.answer(child, given=changes.pop("consent"), now=self.now)
        if "restricted" in changes:
            consent.restrict(child, restricted=changes.pop("restricted"))
        return Response(ChildOutput(registering.change_details(child, owner=self.owner, **changes)).data)

    def delete(self, request: Request, **ids: Any) -> Response:
        receipt = erasure.erase(erasure.Scope.CHILD, self.child.pk, by=self.owner, now=self.now)
        return Response(ReceiptOutput(receipt).data)


class ChildExport(Endpoint):
    def get(self, request: Request, **ids: Any) -> Response:
        return Response(export.export_child(self.child, now=self.now))
