"""A local service that misbehaves on request, and the files of a small trial."""

import json
import random
import threading
import time
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        case = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.lock:
            self.server.requests.append((time.monotonic(), case, dict(self.headers)))
            self.server.asked[str(case.get("n"))] += 1
            attempt = self.server.asked[str(case.get("n"))]
        try:
            self.server.behave(self, case, attempt)
        except OSError:
            self.close_connection = True

    def reply(self, content, status=200, **headers):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *_):
        pass


def echo(handler, case, attempt):
    handler.reply({"score": case["x"]})


@contextmanager
def serving(behave=echo, port=0):
    with Server(("127.0.0.1", port), Handler) as server:
        server.behave, server.requests, server.asked, server.lock = behave, [], Counter(), threading.Lock()
        server.url = f"http://127.0.0.1:{server.server_port}/predict"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def write_cases(folder, size=60):
    """Case n has the score x that a working system returns, and the reference value `ill`."""
    draw = random.Random(size)
    cases = [(n, round(min(0.99, max(0.01, draw.gauss(0.25 + 0.5 * (n % 2), 0.18))), 3), n % 2) for n in range(size)]
    (folder / "cases.csv").write_text("id,n,x,ill\n" + "".join(f"c{n},{n},{x},{ill}\n" for n, x, ill in cases))
    return cases


def write_plan(folder, system, top="", **settings):
    settings = {"name": "risk", "system": system, "inputs": ["n", "x"], "truth": "ill", "threshold": 0.5} | settings
    settings.setdefault("declared", {"sensitivity": 0.7, "specificity": 0.7})
    lines = "".join(f"{name} = {toml(value)}\n" for name, value in settings.items() if value is not None)
    path = folder / "plan.toml"
    path.write_text(f'stage = "external"\ndataset = "cases.csv"\n{top}\n[[algorithms]]\n{lines}', "utf-8")
    return path


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(name)} = {toml(item)}" for name, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def matrix(cases):
    """tp, fp, fn, tn, counted without the product."""
    counted = Counter((x >= 0.5, bool(ill)) for _, x, ill in cases)
    return counted[True, True], counted[True, False], counted[False, True], counted[False, False]


def journal(folder):
    return [json.loads(line) for line in (folder / "journal.jsonl").read_text("utf-8").splitlines()]
