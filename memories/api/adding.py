from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from children.models.accounts import child_of
from memories import store
from memories.api.base import Endpoint
from memories.api.documents import AddedDocumentOutput, accepted, taking_in
from memories.api.inputs import Flag, Label, Moment, Text
from memories.api.memories import MemoryInput
from memories.api.outputs import MemoryOutput
from memories.documents.adding import add_note
from memories.documents.blocks import MAX_CHARACTERS
from memories.models.memory import MAX_FACT_LENGTH


class NewMemory(MemoryInput):
    child_id = serializers.UUIDField()
    text = Text(max_length=MAX_CHARACTERS, help_text=f"At most {MAX_FACT_LENGTH} characters, unless `extract` is true.")
    source = Label(max_length=100, help_text="Your own label for where it came from.")  # type: ignore[assignment]
    observed_at = Moment(required=False, allow_null=True, help_text="When it was said. By default, now.")
    extract = Flag(default=False, help_text="Store the text as a document, and take facts from it.")

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        if not fields["extract"] and len(fields["text"]) > MAX_FACT_LENGTH:
            why = f'A memory holds at most {MAX_FACT_LENGTH} characters. For longer text, send "extract": true.'
            raise serializers.ValidationError({"text": [why]})
        return fields

    def _why_not(self, name: str) -> str:
        if name in ("fact", "pinned"):
            return "Send the wording as `text`." if name == "fact" else "Pin it afterwards, with PATCH."
        return super()._why_not(name)


class AddMemory(Endpoint):
    @extend_schema(request=NewMemory, responses={200: MemoryOutput, 201: MemoryOutput, 202: AddedDocumentOutput})
    def post(self, request: Request, **ids: Any) -> Response:
        """Add a memory as it is written, or have facts taken from a text.

        A memory replaces nothing: 201, or 200 if it was already there and has been confirmed. With `extract` the
        answer is 202 with a document, and each fact from it gets the `tags` and `source`, and a category of its own.
        """
        fields = self.body(NewMemory)
        child = child_of(self.owner, fields.pop("child_id"))
        if fields.pop("extract"):
            fields.pop("category", None)
            with taking_in(fields["text"]):
                return accepted(*add_note(child, **fields, now=self.now))
        memory, is_new = store.add(child, **fields, by=self.owner, now=self.now)
        return Response(MemoryOutput(memory).data, status=201 if is_new else 200)
