"""What every endpoint shares: reaching data through its owner, and checking a body or a query."""

from datetime import datetime
from functools import cached_property
from typing import Any, cast

from django.utils import timezone
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request

from children.models import Child, Owner
from children.models.accounts import child_of
from memories.api.parsers import accept_chunked


class Endpoint(GenericAPIView):
    # Someone else's id raises `DoesNotExist` like any unknown one, and so becomes a 404.

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        accept_chunked(request._request)
        super().initial(request, *args, **kwargs)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A client may well ask for text/event-stream alone. Errors are still JSON.
        return super().perform_content_negotiation(request, force=True)

    @property
    def owner(self) -> Owner:
        return cast(Owner, self.request.user)

    @cached_property
    def child(self) -> Child:
        return child_of(self.owner, self.kwargs["child_id"])

    @cached_property
    def now(self) -> datetime:
        return timezone.now()

    def body(self, serializer: type[serializers.Serializer], *, partial: bool = False) -> dict[str, Any]:
        return _validated(serializer(data=self.request.data, partial=partial))

    def query(self, serializer: type[serializers.Serializer]) -> dict[str, Any]:
        given = {name: value for name, value in self.request.query_params.items() if name not in ("limit", "offset")}
        return _validated(serializer(data=given))


def _validated(serializer: serializers.Serializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
