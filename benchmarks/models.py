"""Asking a language model, and training and using the coder."""

import itertools
import json
import time
from collections.abc import Iterator
from pathlib import Path

import openai
import polars as pl

from benchmarks.harness import CORPORA, Row, print_rows, scratch, time_call, time_command
from konsilium.extraction.coder.coder import load_coder
from konsilium.trials.asking.run import ask_model
from konsilium.vocabulary.linker import load_linker
from tests.chat_server import ChatServer

_REPLY = "1. Острый бронхит\n2. Пневмония\n3. ОРВИ"


def _cases(count: int) -> pl.DataFrame:
    return pl.DataFrame({"case": range(count), "text": [f"Кашель {days} дней. " * 40 for days in range(count)]})


def _sdk_loop(url: str, cases: pl.DataFrame) -> None:
    with openai.OpenAI(base_url=url, api_key="none", http_client=openai.DefaultHttpxClient(trust_env=False)) as client:
        for text in cases["text"]:
            client.chat.completions.create(model="m", messages=[{"role": "user", "content": text}])


def _asking(folder: Path, count: int, delay: float) -> Iterator[Row]:
    cases, size = _cases(count), f"{count:,} cases, replies in {delay * 1000:.0f} ms"
    cases.write_csv(folder / "cases.csv")
    with ChatServer(lambda _: time.sleep(delay) or _REPLY) as server:
        peer = time_call(lambda: _sdk_loop(server.url, cases), 1)
        yield Row(
            "ask", "library", size, time_call(lambda: ask_model(cases, server.model()), 1), "a loop over the SDK", peer
        )
        words = ["ask", folder / "cases.csv", "--model", "m", "--url", server.url, "--out", folder / f"{count}.csv"]
        yield Row("ask", "command", size, time_command(*words))
        yield Row("ask", "command", f"{count:,} cases from the cache", time_command(*words))


def _coding(folder: Path, corpus: Path) -> Iterator[Row]:
    training = time_command("train", "coder", corpus / "train.jsonl", "--out", folder / "coder")
    yield Row("train coder", "command", "2,500 lines", training)
    lines = [json.loads(line)["text"] for line in (corpus / "check.jsonl").read_text("utf-8").split("\n") if line]
    coder, linker = load_coder(folder / "coder"), load_linker()
    yield Row("coder", "library", "500 lines", time_call(lambda: [coder.read(line, linker) for line in lines], 1))
    for count in (200, 2000):
        section = ". ".join(itertools.islice(itertools.cycle(lines), count))
        timing = time_call(lambda text=section: coder.read(text, linker), 1)
        yield Row("coder", "library", f"one section of {count:,} lines", timing)
    yield Row(
        "coder",
        "command",
        "500 lines",
        time_command("extract", corpus / "check.jsonl", "--coder", folder / "coder", "--json"),
    )


def measure() -> Iterator[Row]:
    with scratch() as name:
        for count, delay in [(40, 0.05), (360, 0.01), (3600, 0)]:
            yield from _asking(Path(name), count, delay)
        if CORPORA:
            yield from _coding(Path(name), CORPORA / "ruccod")


if __name__ == "__main__":
    print_rows(measure())
