"""The checks that every browser test relies on can themselves fail."""

import asyncio
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.browser import assert_accessible

PAGES = {
    "/good": "<main><h1>Hello</h1></main>",
    "/unlabelled": "<main><h1>Hello</h1><input></main>",
    "/inline": "<main><h1>Hello</h1><script>document.title = 'ran'</script></main>",
}


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Security-Policy", "default-src 'self'")
        self.end_headers()
        self.wfile.write(f"<!doctype html><html lang=en><title>A page</title>{PAGES.get(self.path, '')}".encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_axe_runs_under_a_strict_policy_and_finds_a_missing_label(open_page, address):
    page = open_page()
    page.goto(f"{address}/good")
    assert_accessible(page)
    page.goto(f"{address}/unlabelled")
    with pytest.raises(AssertionError, match="label at"):
        assert_accessible(page)


def test_a_policy_violation_is_noticed(open_page, address):
    page = open_page()
    with page.expect_console_message(lambda line: "Policy violation" in line.text):
        page.goto(f"{address}/inline")
    assert any("Policy violation: script-src" in problem for problem in page.problems)
    page.expected_errors += ["Policy violation", "Content Security Policy"]


def test_the_browser_leaves_django_free_to_query():
    assert asyncio._get_running_loop() is None
    assert "DJANGO_ALLOW_ASYNC_UNSAFE" not in os.environ
