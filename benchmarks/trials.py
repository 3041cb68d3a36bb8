"""Trials against a local service, and monitoring of long logs."""

import asyncio
import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import httpx

from benchmarks.harness import Row, Timing, print_rows, scratch, time_call, time_command
from konsilium.trials.monitoring.watching import monitor
from konsilium.workflows.trial import run_trial
from tests.trials.services import write_cases, write_plan
from tests.trials.years import CLAIMS, COLUMNS, year

_REPLY = b'HTTP/1.1 200 OK\r\nContent-Length: 13\r\n\r\n{"score":0.7}'
_SLOW_SECONDS = 0.1


def _serve(delay: float, ports: "multiprocessing.Queue[int]") -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while await reader.read(1):
            await reader.readuntil(b"}")
            await asyncio.sleep(delay)
            writer.write(_REPLY)

    async def listen() -> None:
        server = await asyncio.start_server(answer, "127.0.0.1", 0)
        ports.put(server.sockets[0].getsockname()[1])
        await server.serve_forever()

    asyncio.run(listen())


@contextmanager
def _service(delay: float) -> Iterator[str]:
    context = multiprocessing.get_context("spawn")
    ports = context.Queue()
    process = context.Process(target=_serve, args=(delay, ports), daemon=True)
    process.start()
    try:
        yield f"http://127.0.0.1:{ports.get(timeout=60)}/predict"
    finally:
        process.kill()


def _plain_loop(url: str, size: int) -> None:
    with httpx.Client(trust_env=False) as client, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: client.post(url, json={"n": n, "x": 0.5}).json(), range(size)))


def _trials(folder: Path) -> Iterator[Row]:
    outs = (folder / f"out{number}" for number in count())

    def timed(plan: Path, size: int) -> Timing:
        def run() -> None:
            assert run_trial(plan, next(outs)).calls[0].answered == size

        return time_call(run, 1)

    def rate(size: int, timing: Timing) -> str:
        return f"{size / timing.seconds:,.0f} cases a second"

    with _service(0) as url:
        for size in (300, 5000, 50_000):
            write_cases(folder, size)
            plan, label = write_plan(folder, url), f"{size:,} cases, instant service"
            timed(plan, size) if size == 300 else None  # the first call also imports
            timing = timed(plan, size)
            peer = time_call(lambda size=size: _plain_loop(url, size), 1) if size <= 5000 else None
            yield Row("Trial", "library", label, timing, "httpx in 4 threads, calls only", peer, rate(size, timing))
            timing = time_command("trial", plan, "--out", next(outs), "--json")
            yield Row("Trial, with protocol", "command", label, timing, note=rate(size, timing))
    with _service(_SLOW_SECONDS) as url:
        single = 0.0
        for concurrency in (1, 4, 16, 64):
            write_cases(folder, size := 30 * concurrency)
            timing = timed(write_plan(folder, url, concurrency=concurrency), size)
            single = single or size / timing.seconds
            gain = f"{size / timing.seconds / single:.1f} times the rate of one at a time"
            yield Row("Trial", "library", f"{size:,} cases, 100 ms each, {concurrency} at a time", timing, note=gain)
    write_cases(folder, 5000)
    (folder / "model.py").write_text("def predict(case): return case['x']")
    timing = timed(write_plan(folder, "python:model.py:predict"), 5000)
    yield Row("Trial", "library", "5,000 cases, Python function", timing, note=rate(5000, timing))


def _monitoring(folder: Path) -> Iterator[Row]:
    for size in (3600, 100_000, 1_000_000):
        year(0, size).write_csv(log := folder / "log.csv")
        timing = time_call(lambda: monitor(log, CLAIMS, columns=COLUMNS), 2)
        yield Row("Monitoring", "library", f"{size:,} calls", timing)
        words = ["--threshold", 0, "--declare", "se=0.85", "--declare", "sp=0.81", "--input", "age", "--input", "sex"]
        yield Row("Monitoring", "command", f"{size:,} calls", time_command("monitor", log, *words, "--json"))


def measure() -> Iterator[Row]:
    with scratch() as folder:
        yield from _trials(Path(folder))
        yield from _monitoring(Path(folder))


if __name__ == "__main__":
    print_rows(measure())
