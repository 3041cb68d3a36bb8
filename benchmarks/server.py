"""The HTTP API on a real `konsilium serve`, and advice through the library and the command."""

import random
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import date, timedelta
from http.client import HTTPConnection
from pathlib import Path

import orjson
import polars as pl

from benchmarks.harness import CORPORA, KONSILIUM, Row, Timing, print_rows, scratch, time_call, time_command
from konsilium.algorithms.registry import load_algorithm
from konsilium.records.intake import ingest
from konsilium.records.processing import process
from konsilium.web.tokens import issue_token
from konsilium.workflows.advice import prepare_advice

NOTES_PER_PATIENT = 10
REQUESTS = 300
_SENTENCES = [
    "Жалобы на головную боль и одышку при ходьбе {0} м.",
    "АД 1{0}/90 мм рт. ст., ЧСС {0} в мин.",
    "Креатинин 1{0} мкмоль/л.",
    "Рост 170 см, вес {0} кг.",
    "Кашля нет, живот мягкий, безболезненный, температура 36,{1}.",
    "Принимает эналаприл {1} мг утром.",
    "Диагноз: гипертоническая болезнь II стадии.",
    "Диагноз: фибрилляция предсердий.",
]


def _note(draw: random.Random, sentences: int) -> str:
    return " ".join(draw.choice(_SENTENCES).format(draw.randint(40, 79), draw.randint(1, 9)) for _ in range(sentences))


def _records(count: int, prefix: str = "") -> pl.DataFrame:
    draw = random.Random(0)
    rows = [
        (
            f"{prefix}{number}",
            f"{prefix}p{number // NOTES_PER_PATIENT}",
            str(date.today() - timedelta(1 + 30 * (number % NOTES_PER_PATIENT))),
            "f",
            70,
            _note(draw, 4),
        )
        for number in range(count)
    ]
    return pl.DataFrame(rows, ["id", "patient", "date", "sex", "age", "text"], orient="row")


def _texts(size: int) -> list[str]:
    """Texts of so many bytes: pieces of real discharge summaries where there are any."""
    if CORPORA:
        whole = " ".join(pl.read_ndjson(CORPORA / "notes/summaries.jsonl")["text"]).encode()
    else:
        whole = _note(random.Random(1), 12_000).encode()
    return [whole[start : start + size].decode(errors="ignore") for start in range(0, len(whole) - size, size)]


class _Server:
    def __init__(self, port: int, pid: int, token: str) -> None:
        self.port, self.pid = port, pid
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def cpu_seconds(self) -> float:
        """Where the system tells it."""
        stat = Path(f"/proc/{self.pid}/stat")
        return sum(map(int, stat.read_text().split()[13:15])) / 100 if stat.exists() else 0

    def latencies(self, request: Callable[[int], tuple[str, object]], numbers: range) -> list[float]:
        taken = []
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            for path, body in map(request, numbers):
                content = orjson.dumps(body) if body else None
                started = time.perf_counter()
                connection.request("POST" if body else "GET", path, content, self.headers)
                reply = connection.getresponse()
                reply.read()
                taken.append(time.perf_counter() - started)
                if reply.status != 200:
                    raise RuntimeError(f"{path}: status {reply.status}")
        return taken

    def row(
        self, name: str, size: str, request: Callable[[int], tuple[str, object]], count: int = REQUESTS, users: int = 1
    ) -> Row:
        before = self.cpu_seconds()
        with ThreadPoolExecutor(users) as pool:
            shares = pool.map(lambda user: self.latencies(request, range(user, count, users)), range(users))
            taken = sorted(seconds for share in shares for seconds in share)
        timing = Timing(taken[int(0.95 * count)], (self.cpu_seconds() - before) / count)
        return Row(name, "HTTP", size, timing, note=f"95th percentile; median {taken[count // 2] * 1000:.1f} ms")


@contextmanager
def _serving(db: Path) -> Iterator[_Server]:
    token = issue_token(db, "benchmark", "administrator")[1]
    words = [KONSILIUM, "serve", "--db", db, "--port", "0", "--access-log", db.with_suffix(".log")]
    said = db.with_suffix(".err")  # a pipe that nobody reads would fill and stop the server
    with said.open("wb") as errors, subprocess.Popen(words, stderr=errors) as server:
        try:
            while not (found := re.search(r"127.0.0.1:(\d+)\D", text := said.read_text("utf-8", "replace"))):
                if server.poll() is not None:
                    raise RuntimeError(f"The server ended with status {server.returncode}:\n{text}")
                time.sleep(0.05)
            yield _Server(int(found[1]), server.pid, token)
        finally:
            server.terminate()


def measure(notes: int = 100_000) -> Iterator[Row]:
    algorithm, patients, stored = load_algorithm("kdigo-gfr"), notes // NOTES_PER_PATIENT, f"{notes:,} notes stored"
    rows = [{"age": 60, "egfr": 5 + number % 100} for number in range(10_000)]
    yield Row("Algorithm on plain rows", "library", "10,000 rows", time_call(lambda: list(map(algorithm.run, rows))))
    with scratch() as folder:
        db = Path(folder, "k.db")
        ingest(_records(notes), db)
        process(db)
        yield Row("Prepare advice", "library", f"{patients:,} patients", time_call(lambda: prepare_advice(db), 1))
        yield Row("Prepare advice", "library", f"{stored}, none due", time_call(lambda: prepare_advice(db), 1))
        yield Row("Advice", "command", stored, time_command("advise", "p1", "--db", db))
        with _serving(db) as server:
            for size, count in [(200, REQUESTS), (2_000, REQUESTS), (20_000, 20)]:
                calls = [("/api/extract", {"text": text}) for text in _texts(size)]
                yield server.row("Extract", f"{size:,} bytes", calls.__getitem__, min(count, len(calls)))

            def patient(ending: str) -> Callable[[int], tuple[str, object]]:
                return lambda number: (f"/api/patients/p{number * 7919 % patients}{ending}", None)

            yield server.row("Profile", stored, patient(""))
            yield server.row("Profile", f"{stored}, 20 users at once", patient(""), users=20)
            yield server.row("Profile as FHIR", stored, patient("/fhir"))
            yield server.row("Advice at once", stored, patient("/recommendations"))
            yield server.row("Prepared advice", stored, patient("/recommendations?prepared=true"))
            for size, count in [(1, 100), (1_000, 5)]:
                sent = [("/api/records", _records(size, f"{size}-{n}-").to_dicts()) for n in range(count)]
                yield server.row("Take records", f"{size:,} in a request", sent.__getitem__, count)


if __name__ == "__main__":
    print_rows(measure())
