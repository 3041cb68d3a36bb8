"""A real HTTP server that speaks the chat completions API."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from konsilium.llm.settings import ChatModel


class Request(NamedTuple):
    path: str
    headers: dict
    body: object


class Raw(NamedTuple):
    """A response other than a plain completion."""

    status: int = 200
    body: object = ""
    headers: dict | None = None


def completion(text, finish="stop", model="test-model-2025"):
    return Raw(
        body={
            "object": "chat.completion",
            "created": 1,
            "model": model,
            "choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish}],
            "usage": {"prompt_tokens": 11, "completion_tokens": 5, "total_tokens": 16},
        }
    )


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_chat = self.path.endswith("/chat/completions")
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, json.loads(content) if is_chat else content)
        self.server.requests.append(request)
        reply = self.server.answer(request.body["messages"]) if is_chat else self.server.other(request)
        reply = completion(reply) if isinstance(reply, str) else reply
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "application/json"} | (reply.headers or {})).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class ChatServer(ThreadingHTTPServer):
    """`answer` takes a request's messages and returns text or a `Raw`; `other` serves any other path."""

    request_queue_size = 128

    def __init__(self, answer, other=lambda request: Raw(404)):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.other, self.requests = answer, other, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that timed out has gone."""

    def model(self, **settings):
        return ChatModel(**{"name": "test-model", "url": self.url} | settings)

    def model_file(self, folder):
        path = folder / "model.toml"
        path.write_text(f'name = "test-model"\nurl = "{self.url}"\nretries = 0\n')
        return path

    def prompts(self):
        return [request.body["messages"][-1]["content"] for request in self.requests]
