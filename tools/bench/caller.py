import http.client
import json
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit


class RefusedError(Exception):
    def __init__(self, request: str, response: http.client.HTTPResponse) -> None:
        super().__init__(f"{request}: {response.status} {response.read()[:200]!r}")
        self.status = response.status


@dataclass
class Caller:
    """One kept-alive connection, as an SDK or a browser has."""

    url: str
    headers: dict[str, str]

    def __post_init__(self) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=120)

    def send(self, method: str, path: str, body: Any = None) -> http.client.HTTPResponse:
        data = None if body is None else json.dumps(body).encode()
        self.connection.request(method, path, data, self.headers | {"Content-Type": "application/json"})
        response = self.connection.getresponse()
        if response.status >= 300:
            raise RefusedError(f"{method} {path}", response)
        return response

    def time(self, method: str, path: str, body: Any = None) -> float:
        """Milliseconds until the last byte of the answer."""
        started = time.perf_counter()
        self.send(method, path, body).read()
        return (time.perf_counter() - started) * 1000

    def close(self) -> None:
        self.connection.close()
