"""Reading input strictly: nothing is guessed, and nothing unknown is passed over."""

from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from rest_framework import serializers
from rest_framework.validators import ProhibitSurrogateCharactersValidator

from children.transcripts import UNSTORABLE
from memories.api.errors import MAX_FIELDS

EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)


class Input(serializers.Serializer):
    # An unknown field is refused: a mistyped `sent_at` would otherwise misdate a fact.

    server_managed: frozenset[str] = frozenset()

    def to_internal_value(self, data: Any) -> Any:
        names = data if isinstance(data, Mapping) else ()
        if unknown := list(islice((name for name in names if name not in self.fields), MAX_FIELDS)):
            raise serializers.ValidationError({name: [self._why_not(name)] for name in unknown})
        return super().to_internal_value(data)

    def _why_not(self, name: str) -> str:
        return "The server sets this field; it cannot be sent." if name in self.server_managed else "Unknown field."


class Text(serializers.CharField):
    """A string that PostgreSQL can hold, and not a number that would pass for one."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # DRF's own check is a Python loop over every character, which an import of megabytes would feel.
        self.validators = [v for v in self.validators if not isinstance(v, ProhibitSurrogateCharactersValidator)]

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        if found := UNSTORABLE.search(data):
            raise serializers.ValidationError(f"U+{ord(found[0]):04X}, a NUL or half an emoji, cannot be stored.")
        return super().to_internal_value(data)


class Label(Text):
    """Optional text. Null and the empty string both mean none."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options | {"required": False, "allow_blank": True, "allow_null": True})

    def run_validation(self, data: Any = serializers.empty) -> str:
        return super().run_validation(data) or ""


class Flag(serializers.BooleanField):
    """Only `true` or `false`: consent is not something to guess from a string."""

    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            raise serializers.ValidationError("Must be true or false.")
        return data


class Moment(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        if moment < EARLIEST:
            raise serializers.ValidationError("This is before 1970.")
        return moment
