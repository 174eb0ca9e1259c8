"""An OpenAI-compatible server on loopback: the one thing that the tests fake."""

import json
import select
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def fact(text, category, quote, confidence=0.9, **more):
    """One fact as the extraction prompt asks for it."""
    return {"fact": text, "category": category, "quote": quote, "confidence": confidence, **more}


class MockModel:
    """Answers extraction requests with no facts and others with `reply`, unless something else is queued."""

    def __init__(self):
        self.requests = []
        self.last_headers = {}
        self.reply = "That sounds hard. Shall we make a plan?"
        self.queued = deque()
        self.server = _Server(("127.0.0.1", 0), _Handler)
        self.server.model = self
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def will(self, answer):
        """Queue `answer(exchange)` for the next request. It can call `say`, `stream` or `send` on the exchange."""
        self.queued.append(answer)

    def will_extract(self, *facts):
        self.will(lambda exchange: exchange.say(json.dumps({"facts": facts})))

    def will_fail(self, status):
        self.will(lambda exchange: exchange.send(status, {"error": {"message": "It failed.", "type": "mock_error"}}))

    def will_call(self, tool, arguments):
        function = {"name": tool, "arguments": json.dumps(arguments)}
        calls = [{"index": 0, "id": "call_1", "type": "function", "function": function}]

        def call(exchange):
            if exchange.body.get("stream"):
                return exchange.stream([{"role": "assistant", "tool_calls": calls}], "tool_calls")
            return exchange.say(None, "tool_calls", tool_calls=calls)

        self.will(call)

    def will_send(self, *chunks, then="end"):
        """Stream these very bytes, and then `end` the response properly or `drop` the connection."""

        def send(exchange):
            exchange.begin_stream()
            for chunk in chunks:
                exchange.chunk(chunk)
            if then == "end":
                exchange.chunk(b"")
            exchange.close_connection = True

        self.will(send)

    def answer(self, exchange):
        self.requests.append(exchange.body)
        self.last_headers = exchange.headers
        if self.queued:
            self.queued.popleft()(exchange)
        elif "response_format" in exchange.body:
            exchange.say('{"facts": []}')
        else:
            exchange.say(self.reply)

    @property
    def last_prompt(self):
        return "\n".join(str(message["content"]) for message in self.requests[-1]["messages"])


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.model.answer(self)

    def say(self, content, finish_reason="stop", **message):
        if self.body.get("stream"):
            return self.stream({"content": word} for word in content.replace(" ", " \0").split("\0"))
        choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": content}}
        choice["message"].update(message)
        usage = {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100}
        return self.send(200, self._envelope("chat.completion", choice) | {"usage": usage})

    def stream(self, deltas, finish_reason="stop"):
        """Send each delta as the iterable yields it."""
        self.begin_stream()
        for delta in deltas:
            self._event(delta, None)
        self._event({}, finish_reason)
        self.chunk(b"data: [DONE]\n\n")
        self.chunk(b"")

    def begin_stream(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def is_hung_up_on(self, within):
        """Stay silent for up to this many seconds, and say whether the client closed the connection."""
        return bool(select.select([self.connection], [], [], within)[0])

    def send(self, status, body, content_type="application/json", headers=()):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        for name, value in headers:
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *arguments):
        pass

    def _event(self, delta, finish_reason):
        chunk = self._envelope("chat.completion.chunk", {"index": 0, "delta": delta, "finish_reason": finish_reason})
        self.chunk(f"data: {json.dumps(chunk)}\n\n".encode())

    def _envelope(self, kind, choice):
        return {"id": "chatcmpl-1", "object": kind, "created": 1, "model": self.body.get("model"), "choices": [choice]}
