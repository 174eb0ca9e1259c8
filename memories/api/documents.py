from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from datetime import date
from pathlib import PurePosixPath
from typing import IO, Any

from django.db import connection
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from children.errors import BadValueError
from children.models import Document
from memories import store
from memories.api.base import Endpoint
from memories.api.conversations import ThreadDeletion
from memories.api.errors import TooLarge, Unavailable
from memories.api.inputs import Input, Label, Text
from memories.api.parsers import BoundedJSONParser
from memories.documents import files
from memories.documents.adding import add_document, confirm_subject
from memories.documents.blocks import MAX_BYTES, MAX_CHARACTERS, UnreadableError
from memories.documents.details import EARLIEST
from memories.threads import documents_of

MAX_TITLE_LENGTH = 200
SHORT_TEXT = 20_000  # characters, which are cut up in a few hundredths of a second


class DocumentOutput(serializers.ModelSerializer):
    child_id = serializers.UUIDField()
    tags = serializers.ListField(child=serializers.CharField())
    names_another_child = serializers.BooleanField(help_text="One reason for `is_about_child` to be false.")
    scanned_pages = serializers.ListField(child=serializers.IntegerField(), help_text="Pictures, which were not read.")
    passages = serializers.IntegerField(help_text="How many there are to read in all.")
    unread = serializers.IntegerField(help_text="Passages that extraction has not finished.")
    failed = serializers.IntegerField()
    memories = serializers.IntegerField(help_text="Active memories that were learned from it.")
    waiting = serializers.IntegerField(help_text="Facts from it that wait for the parent.")

    class Meta:
        model = Document
        fields = read_only_fields = (
            *("id", "child_id", "title", "dated", "content_type", "is_about_child", "names_another_child"),
            *("scanned_pages", "tags", "source", "passages", "unread", "failed", "memories", "waiting", "created_at"),
        )


class AddedDocumentOutput(DocumentOutput):
    is_new = serializers.BooleanField(help_text="False if the child already had it, and nothing was added.")

    class Meta(DocumentOutput.Meta):
        fields = (*DocumentOutput.Meta.fields, "is_new")  # type: ignore[assignment]


class DocumentDetails(Input):
    server_managed = frozenset(DocumentOutput.Meta.fields)

    title = Label(max_length=MAX_TITLE_LENGTH, help_text="By default, the file's name.")
    dated = serializers.DateField(required=False, allow_null=True, help_text="By default, read from the document.")
    require_date = serializers.BooleanField(
        default=False, help_text="If no date is given or found, answer 400 instead of storing it undated."
    )

    def validate_dated(self, dated: date | None) -> date | None:
        if dated and dated < EARLIEST:
            raise serializers.ValidationError("This is before 1970.")
        return dated


class NewDocument(DocumentDetails):
    text = Text(max_length=MAX_CHARACTERS, trim_whitespace=False)


class NewUpload(DocumentDetails):
    file = serializers.FileField(allow_empty_file=True, help_text="PDF, DOCX or text, up to 25 MB and 200 pages.")


class UploadParser(MultiPartParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        # A body a little over the limit is still taken in: a client that is cut off never sees the reason.
        if parser_context and int(parser_context["request"].META["CONTENT_LENGTH"]) > 2 * MAX_BYTES:
            raise TooLarge(files.TOO_LARGE)
        return super().parse(stream, media_type, parser_context)


def accepted(document: Document, is_new: bool) -> Response:
    shown = DocumentOutput(documents_of(document.child).get(pk=document.pk)).data
    return Response({**shown, "is_new": is_new}, status=202)


@contextmanager
def taking_in(text: str | None) -> Iterator[None]:
    """Around adding a text or, with None, a file: waits for a turn if it is a long job, and words the faults."""
    is_long = text is None or len(text) > SHORT_TEXT
    if is_long and not connection.in_atomic_block:
        connection.close()  # Waiting and parsing must not hold a connection.
    try:
        with files.reading_slot() if is_long else nullcontext():
            yield
    except UnreadableError as error:
        raise BadValueError("file" if text is None else "text", str(error)) from None
    except files.BusyError:
        raise Unavailable("Many documents are being opened just now. Try again in a moment.") from None


class DocumentList(ListModelMixin, Endpoint):
    queryset = Document.objects.none()
    serializer_class = DocumentOutput
    parser_classes = (BoundedJSONParser, UploadParser)

    def get_queryset(self) -> QuerySet[Document]:
        return documents_of(self.child).order_by("-created_at", "id")

    def get(self, request: Request, **ids: Any) -> Response:
        """List a child's documents."""
        return self.list(request)

    @extend_schema(
        request={"application/json": NewDocument, "multipart/form-data": NewUpload},
        responses={202: AddedDocumentOutput},
    )
    def post(self, request: Request, **ids: Any) -> Response:
        """Add a document: a file, or pasted text.

        Its text is kept, and read in the background until `unread` is 0. The file is not kept.
        """
        child = self.child
        is_paste = "file" not in request.data and ("text" in request.data or "multipart" not in request.content_type)
        fields = self.body(NewDocument if is_paste else NewUpload)
        child.check_remembered()
        text, file = fields.pop("text", None), fields.pop("file", None)
        title = fields.pop("title", "") or (PurePosixPath(file.name).stem[:MAX_TITLE_LENGTH] if file else "")
        with taking_in(text):
            content = text if is_paste else files.read_file(file, name=file.name)
            return accepted(*add_document(child, content, title=title, **fields, now=self.now))


class DocumentDetail(Endpoint):
    serializer_class = DocumentOutput

    def get(self, request: Request, document_id: str, **ids: Any) -> Response:
        """Show a document, and how far reading it has got."""
        return Response(DocumentOutput(documents_of(self.child).get(pk=document_id)).data)

    @extend_schema(parameters=[ThreadDeletion])
    def delete(self, request: Request, document_id: str, **ids: Any) -> Response:
        """Delete a document's text for good, with or without the memories that came from it."""
        document, options = self.child.documents.get(pk=document_id), self.query(ThreadDeletion)
        store.forget_thread(document, memories_too=options["memories"], by=self.owner, now=self.now)
        return Response(status=204)


class ConfirmSubject(Endpoint):
    @extend_schema(request=None, responses={202: DocumentOutput})
    def post(self, request: Request, document_id: str, **ids: Any) -> Response:
        """Say that a document is about the child, although it seemed not to be.

        Its facts are then read again, until `unread` is 0.
        """
        confirm_subject(self.child.documents.get(pk=document_id))
        return Response(DocumentOutput(documents_of(self.child).get(pk=document_id)).data, status=202)
