"""What every endpoint shares: reaching data through its owner, and reading input strictly."""

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, cast

from django.utils import timezone
from rest_framework import serializers
from rest_framework.generics import GenericAPIView

from children.models import Child, Owner

EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)


class Endpoint(GenericAPIView):
    """Someone else's id raises `DoesNotExist` like any unknown one, and so becomes a 404."""

    @property
    def owner(self) -> Owner:
        return cast(Owner, self.request.user)

    @cached_property
    def child(self) -> Child:
        return self.owner.children.get(pk=self.kwargs["child_id"])

    @cached_property
    def now(self) -> datetime:
        return timezone.now()

    def body(self, serializer: type[serializers.Serializer], *, partial: bool = False) -> dict[str, Any]:
        return _validated(serializer(data=self.request.data, partial=partial))

    def query(self, serializer: type[serializers.Serializer]) -> dict[str, Any]:
        return _validated(serializer(data=self.request.query_params.dict()))


class Input(serializers.Serializer):
    """A request body. An unknown field is refused: a mistyped `sent_at` would otherwise misdate a fact."""

    server_managed: frozenset[str] = frozenset()

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := sorted(data.keys() - self.fields.keys())):
            raise serializers.ValidationError({_printable(name): [self._why_not(name)] for name in unknown[:50]})
        return super().to_internal_value(data)

    def _why_not(self, name: str) -> str:
        return "The server sets this field; it cannot be sent." if name in self.server_managed else "Unknown field."


class Text(serializers.CharField):
    """A string, and not a number that would pass for one."""

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Moment(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        if moment < EARLIEST:
            raise serializers.ValidationError("This is before 1970.")
        return moment


def _validated(serializer: serializers.Serializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def _printable(name: str) -> str:
    return name[:100].encode(errors="replace").decode()
