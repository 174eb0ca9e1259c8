from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from children import registering
from children.models import Child
from memories import consent, erasure, export
from memories.api.base import Endpoint
from memories.api.inputs import Flag, Input, Label, Text


class ChildOutput(serializers.ModelSerializer):
    family = serializers.CharField(source="family.label", allow_blank=True)
    pronouns = serializers.ChoiceField(Child.Pronouns.values, allow_blank=True)
    consent_outdated = serializers.BooleanField(help_text="The site's model has changed. Ask, and send consent again.")

    class Meta:
        model = Child
        fields = (
            *("id", "name", "date_of_birth", "pronouns", "family", "external_id"),
            *("consent", "consent_outdated", "restricted", "created_at"),
        )
        read_only_fields = fields


class ChildDetails(Input):
    name = Text(max_length=100)
    consent = Flag(help_text="The parent's explicit agreement to remembering. Withdrawing it deletes every memory.")
    date_of_birth = serializers.DateField(required=False, allow_null=True)
    pronouns = serializers.ChoiceField(Child.Pronouns.values, required=False, allow_blank=True, allow_null=True)
    external_id = Label(max_length=200, help_text="Your own id for the child, unique among your children.")

    def validate_pronouns(self, pronouns: str | None) -> str:
        return pronouns or ""

    def validate_date_of_birth(self, born: date | None) -> date | None:
        if born and not date(1900, 1, 1) <= born <= timezone.localdate():
            raise serializers.ValidationError("Enter a date in the past.")
        return born


class NewChild(ChildDetails):
    family = Label(max_length=200, help_text="A key's own label. Children that share one are siblings.")


class ChildChange(ChildDetails):
    restricted = Flag(help_text="Keep the data, but neither read nor use it.")


class ChildQuery(Input):
    # Strict, because a lookup that was ignored would put some other child first.
    external_id = Text(max_length=200, required=False)
    family = Text(max_length=200, required=False, source="family__label")


class ReceiptOutput(serializers.Serializer):
    id = serializers.UUIDField()
    erased_at = serializers.DateTimeField(source="created_at")
    counts = serializers.DictField(child=serializers.IntegerField())
    note = serializers.CharField()


class ChildList(ListModelMixin, Endpoint):
    serializer_class = ChildOutput

    def get_queryset(self) -> QuerySet[Child]:
        return (
            self.owner.children.filter(**self.query(ChildQuery)).select_related("family").order_by("-created_at", "id")
        )

    @extend_schema(parameters=[ChildQuery])
    def get(self, request: Request) -> Response:
        """List your children, or look one up by `external_id`."""
        return self.list(request)

    @extend_schema(request=NewChild, responses={201: ChildOutput})
    def post(self, request: Request) -> Response:
        """Add a child."""
        return Response(ChildOutput(registering.add_child(self.owner, **self.body(NewChild))).data, status=201)


class ChildDetail(Endpoint):
    serializer_class = ChildOutput

    def get(self, request: Request, **ids: Any) -> Response:
        """Get a child."""
        return Response(ChildOutput(self.child).data)

    @extend_schema(request=ChildChange)
    @transaction.atomic
    def patch(self, request: Request, **ids: Any) -> Response:
        """Change a child's details, consent or restriction."""
        child, changes = self.child, self.body(ChildChange, partial=True)
        if "consent" in changes:
            consent.answer(child, given=changes.pop("consent"), now=self.now)
        if "restricted" in changes:
            consent.restrict(child, restricted=changes.pop("restricted"))
        return Response(ChildOutput(registering.change_details(child, owner=self.owner, **changes)).data)

    @extend_schema(responses={200: ReceiptOutput})
    def delete(self, request: Request, **ids: Any) -> Response:
        """Erase a child, at once and for good."""
        receipt = erasure.erase(erasure.Scope.CHILD, self.child.pk, by=self.owner, now=self.now)
        return Response(ReceiptOutput(receipt).data)


class ChildExport(Endpoint):
    @extend_schema(responses=dict)
    def get(self, request: Request, **ids: Any) -> Response:
        """Export everything held about a child, deleted memories included."""
        return Response(export.export_child(self.child, now=self.now))
