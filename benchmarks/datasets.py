"""The leakage check beside datasketch's MinHash LSH, and building, sizing and training."""

import importlib.util
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.edited_copies import edited, made_up_notes
from benchmarks.harness import CORPORA, Row, print_rows, scratch, time_call, time_command
from konsilium.datasets.building import build_dataset
from konsilium.datasets.leakage.checking import check_leakage
from konsilium.datasets.leakage.fingerprint import write_fingerprint
from konsilium.datasets.leakage.shingles import WIDTH, normalise
from konsilium.records.intake import ingest
from konsilium.records.processing import process
from konsilium.workflows.demo.notes import invent_patients, write_notes
from konsilium.workflows.demo.running import PATIENTS

PEER_LIMIT = 10_000
_DESCRIPTION = """name = "benchmark"
table = "cases.csv"
include = ["x0 > -2"]
inputs = ["x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9"]
outcome = { name = "ill" }
split = {}
"""


def by_datasketch(test: Sequence[str], train: Sequence[str]) -> set[int]:
    """Its quickest documented use, on the same normalised fragments, with candidates checked by their sketches."""
    from datasketch import MinHash, MinHashLSH

    def sketches(texts: Sequence[str]) -> list[MinHash]:
        plain = normalise(pl.Series(texts))
        return MinHash.bulk([text[at : at + WIDTH].encode() for at in range(len(text) - WIDTH + 1)] for text in plain)

    index, known = MinHashLSH(threshold=0.5), sketches(train)
    with index.insertion_session() as session:
        for number, sketch in enumerate(known):
            session.insert(number, sketch, check_duplication=False)
    asked = enumerate(sketches(test))
    return {row for row, sketch in asked if any(sketch.jaccard(known[near]) >= 0.5 for near in index.query(sketch))}


def _leaked(test: Sequence[str], against: Sequence[str] | Path) -> set[int]:
    earlier = against if isinstance(against, Path) else pl.DataFrame({"text": against})
    return {int(leak.id) - 1 for leak in check_leakage(pl.DataFrame({"text": test}), earlier).leaks}


def _quality(found: set[int], planted: int, total: int) -> str:
    hits = sum(row < planted for row in found)
    return f"{hits / planted:.2%} of {planted:,} copies, {len(found) - hits} of {total - planted:,} others"


def _compare(size: str, test: list[str], train: list[str], planted: int, folder: Path) -> Iterator[Row]:
    """The first `planted` texts of the test set are edited copies."""
    found: dict[str, set[int]] = {}
    timing = time_call(lambda: found.update(ours=_leaked(test, train)), 1 if len(test) > PEER_LIMIT else 2)
    note, peer = _quality(found["ours"], planted, len(test)), None
    if len(test) <= PEER_LIMIT and importlib.util.find_spec("datasketch"):
        peer = time_call(lambda: found.update(peer=by_datasketch(test, train)), 1)
        note += "; the peer: " + _quality(found["peer"], planted, len(test))
    yield Row("Leakage", "library", size, timing, "datasketch", peer, note)
    fingerprint = write_fingerprint(pl.DataFrame({"text": train}), folder / "train.fingerprint")
    timing = time_call(lambda: found.update(ours=_leaked(test, fingerprint)), 1)
    yield Row(
        "Leakage against a fingerprint", "library", size, timing, note=_quality(found["ours"], planted, len(test))
    )
    for name, texts in (("test", test), ("train", train)):
        pl.DataFrame({"text": texts}).with_row_index("id").write_csv(folder / f"{name}.csv")
    timing = time_command("dataset", "check", folder / "test.csv", "--against", folder / "train.csv", "--json")
    yield Row("Leakage", "command", size, timing)


def _few_copies(copies: list[str], others: list[str], train: list[str]) -> Iterator[Row]:
    """The fewer copies a set holds, the more evidence a short one needs."""
    for each, sets in ((100, 12), (10, 30)):
        found = [_leaked(copies[start : start + each] + others, train) for start in range(0, each * sets, each)]
        hits = sum(row < each for rows in found for row in rows)
        note = f"{hits / each / sets:.1%} of {each * sets:,} copies; with none, {len(_leaked(others, train))} flagged"
        timing = time_call(lambda each=each: _leaked(copies[:each] + others, train), 1)
        yield Row("Leakage", "library", f"{each} copies among {len(others)} real complaints", timing, note=note)


def _leakage(folder: Path) -> Iterator[Row]:
    real = pl.read_ndjson(CORPORA / "notes/complaints.jsonl")["text"].to_list() if CORPORA else []
    for count in (1000, 10_000, 100_000):
        rng = random.Random(1)
        train, fresh = (made_up_notes(count, seed, " ".join(real).split()) for seed in (1, 2))
        copies = [edited(text, rng) for text in rng.sample(train, count // 10)]
        yield from _compare(f"2 × {count:,} made-up notes", copies + fresh[len(copies) :], train, len(copies), folder)
    # The thresholds were chosen on the first 3,000 complaints, so only the others are copied or tested.
    for least in (0, 100) if real else ():
        rng = random.Random(1)
        train, others = real[:3800], [text for text in real[3800:] if len(text) >= least]
        copies = [edited(text, rng) for text in real[3000:3800] * 3 if len(text) >= least]
        size = f"real complaints of {least} characters or more" if least else "real complaints of any length"
        yield from _compare(size, copies + others, train, len(copies), folder)
        yield from () if least else _few_copies(copies, others, train)


def _tables(folder: Path) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for count in (1000, 100_000):
        cases = pl.DataFrame({f"x{number}": rng.normal(size=count).round(2) for number in range(10)})
        cases = cases.with_columns(ill=pl.col("x0") + rng.normal(size=count) > 1, patient=np.arange(count))
        cases.write_csv(folder / "cases.csv")
        (folder / "set.toml").write_text(_DESCRIPTION)
        size, out = f"{count:,} rows of 10 inputs", folder / f"set{count}"
        yield Row(
            "Data set from a table", "library", size, time_call(lambda out=out: build_dataset(folder / "set.toml", out))
        )
        yield Row(
            "Data set from a table",
            "command",
            size,
            time_command("dataset", "build", folder / "set.toml", "--out", out),
        )
        yield Row("Leakage between splits", "command", size, time_command("dataset", "check", out))
        yield Row("Baseline model", "command", size, time_command("train", "model", out, "--out", folder / "model"))
    goal = "--expect", "sensitivity=0.86", "--declare", "sensitivity=0.85", "--interval", "clopper-pearson"
    yield Row("Sample size", "command", "a claim that needs 10,000 cases", time_command("dataset", "size", *goal))


def _profiles(folder: Path) -> Iterator[Row]:
    yield Row("Demonstration", "command", f"{PATIENTS:,} patients", time_command("demo", "--out", folder / "demo"))
    for count in (PATIENTS, 10 * PATIENTS):
        db = folder / f"{count}.db"
        ingest(write_notes(invent_patients(count)), db)
        process(db)
        words = "dataset", "build", folder / "demo/inputs/dataset.toml", "--db", db, "--out", folder / f"from{count}"
        yield Row("Data set from profiles", "command", f"{count:,} patients", time_command(*words))


def measure() -> Iterator[Row]:
    with scratch() as folder:
        yield from _leakage(Path(folder))
        yield from _tables(Path(folder))
        yield from _profiles(Path(folder))


if __name__ == "__main__":
    print_rows(measure())
