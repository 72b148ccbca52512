"""A scripted HTTP server on loopback, which stands in for a model."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Loopback(ThreadingHTTPServer):
    """`answer(request)` replies to each POST. `requests` keeps them, with `.body` parsed."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Request)
        self.answer, self.requests, self.closing = answer, [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that gave up is what some tests are about."""


class _Request(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(self)
        self.server.answer(self)

    def reply(self, text, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content_Type": "application/json", **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        """Quiet."""


def completion(content, finish="stop"):
    """An OpenAI-style reply. `content` is text, or a value to give as JSON."""
    text = content if isinstance(content, str) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    body = {"choices": [choice], "usage": {"prompt_tokens": 120, "completion_tokens": 30}}
    return lambda request: request.reply(json.dumps(body))


def eventually(check):
    """What a detached process is bound to bring about."""
    for _ in range(1_200):
        if found := check():
            return found
        time.sleep(0.05)
    raise AssertionError("it never happened")
