from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from children.models import ApiKey
from children.prepared import only, prepared

LAST_USE_PRECISION = timedelta(minutes=1)  # so that reading does not mean writing


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[ApiKey, None] | None:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        try:
            key = only(_in_force(ApiKey.digest_of(secret.strip())), ApiKey)
        except ApiKey.DoesNotExist:
            raise AuthenticationFailed("This API key is unknown or has been revoked.") from None
        now = timezone.now()
        if key.last_used_at is None or now - key.last_used_at > LAST_USE_PRECISION:
            ApiKey.objects.filter(pk=key.pk).update(last_used_at=now)
        return key, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


@prepared
def _in_force(digest: str) -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(digest=digest, revoked_at=None)
