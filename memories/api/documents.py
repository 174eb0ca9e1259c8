from typing import Any

from django.db.models import Count, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from children.models import Child, Document, Reading
from children.models.threads import PROGRESS
from memories import store
from memories.api.base import Endpoint, Input, Text
from memories.api.conversations import ThreadDeletion
from memories.api.parsers import BoundedJSONParser
from memories.documents.adding import add_document


class DocumentOutput(serializers.ModelSerializer):
    passages = serializers.IntegerField(help_text="How many there are to read in all.")
    unread = serializers.IntegerField()
    failed = serializers.IntegerField()
    memories = serializers.IntegerField(help_text="Active memories that were learned from it.")
    waiting = serializers.IntegerField(help_text="Facts from it that wait for the parent.")

    class Meta:
        model = Document
        fields = (
            *("id", "child_id", "title", "dated", "content_type", "names_another_child", "tags", "source"),
            *("passages", "unread", "failed", "memories", "waiting", "created_at"),
        )


class NewDocument(Input):
    title = Text(max_length=200, required=False, allow_blank=True)
    text = Text()
    dated = serializers.DateField(required=False, allow_null=True)
    require_date = serializers.BooleanField(default=False)


def described(child: Child) -> QuerySet[Document]:
    def from_it(rows: QuerySet[Any]) -> Subquery:
        count = Func("pk", function="COUNT", output_field=IntegerField())
        return Subquery(rows.filter(origin__document=OuterRef("pk")).values(count=count))

    return child.documents.annotate(
        **PROGRESS,
        passages=Count("messages", filter=~Q(messages__reading=Reading.WITHHELD)),
        memories=from_it(child.memories.active()),
        waiting=from_it(child.candidates.waiting()),
    )


class DocumentList(ListModelMixin, Endpoint):
    serializer_class = DocumentOutput
    parser_classes = (BoundedJSONParser, MultiPartParser)

    def get_queryset(self) -> QuerySet[Document]:
        return described(self.child).order_by("-created_at", "id")

    def get(self, request: Request, **ids: Any) -> Response:
        return self.list(request)

    def post(self, request: Request, **ids: Any) -> Response:
        child, fields = self.child, self.body(NewDocument)
        document, is_new = add_document(
            child, fields["text"], title=fields.get("title", ""), dated=fields.get("dated"), now=self.now
        )
        return Response(DocumentOutput(described(child).get(pk=document.pk)).data | {"is_new": is_new}, status=202)


class DocumentDetail(Endpoint):
    def get(self, request: Request, document_id: str, **ids: Any) -> Response:
        return Response(DocumentOutput(described(self.child).get(pk=document_id)).data)

    def delete(self, request: Request, document_id: str, **ids: Any) -> Response:
        document, options = self.child.documents.get(pk=document_id), self.query(ThreadDeletion)
        store.forget_thread(document, memories_too=options["memories"], by=self.owner, now=self.now)
        return Response(status=204)
