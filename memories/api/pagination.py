from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request

from children.errors import BadValueError

MAX_DIGITS = 9


class Pagination(LimitOffsetPagination):
    """DRF would answer `limit=abc` with the default page, as if nothing were wrong."""

    default_limit = 50
    max_limit = 500
    limit_query_description = f"How many results to return: {default_limit} unless given, and at most {max_limit}."

    def get_limit(self, request: Request) -> int:
        return min(_whole_number(request, "limit", least=1, default=self.default_limit), self.max_limit)

    def get_offset(self, request: Request) -> int:
        return _whole_number(request, "offset", least=0, default=0)


def _whole_number(request: Request, name: str, *, least: int, default: int) -> int:
    text = request.query_params.get(name) or str(default)
    if not text.isdecimal() or len(text) > MAX_DIGITS or int(text) < least:
        raise BadValueError(name, f"Must be a whole number, {least} or more, of at most {MAX_DIGITS} digits.")
    return int(text)
