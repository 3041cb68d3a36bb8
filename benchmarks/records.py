"""Intake, deferred extraction, profiles and the search for identifiers."""

import json
import os
import random
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from importlib.resources import files
from pathlib import Path

import polars as pl

from benchmarks.harness import CORPORA, Row, Timing, print_rows, scratch, time_call, time_command
from benchmarks.planting import KINDS, planted
from konsilium.extraction.extractor import Extractor
from konsilium.extraction.feature import RecordContext
from konsilium.records.identifiers.search import find_identifiers
from konsilium.records.intake import ingest
from konsilium.records.profiles import read_profile
from konsilium.records.sources import Upload
from konsilium.storage.database import using
from konsilium.text.collector import collector_spared

SIZES = [1000, 100_000, *([1_000_000] if os.environ.get("KONSILIUM_BENCHMARK_LARGE") else [])]
RECORDS_PER_PATIENT = 10
_BARE_SAMPLE = 20_000
_EXAMPLES = files("konsilium") / "examples"


def _corpus(name: str) -> list[str]:
    assert CORPORA
    return [json.loads(line)["text"] for line in (CORPORA / "notes" / name).read_text("utf-8").splitlines()]


def _write_notes(path: Path, texts: list[str], count: int) -> None:
    """Each patient's records lie scattered over the file, as in a clinic's export by date."""
    draw = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            patient = draw.randrange(count // RECORDS_PER_PATIENT)
            day = date(2020, 1, 1) + timedelta(days=1500 * number // count)
            row = {"id": f"r{number}", "patient": f"p{patient}", "date": str(day), "sex": "жм"[patient % 2]}
            row |= {"birth_date": f"{1940 + patient % 60}-05-17", "text": draw.choice(texts)}
            file.write(json.dumps(row, ensure_ascii=False) + "\n")


def _bare_extraction(extractor: Extractor, texts: list[str], count: int) -> Timing:
    """In a warm process on one core, with nothing read or stored; scaled up from a sample."""
    sample = random.Random(0).choices(texts, k=min(count, _BARE_SAMPLE))
    record = RecordContext(date(2022, 1, 1), "female", None, date(1970, 5, 17))
    batches = [[(text, record) for text in sample[first : first + 250]] for first in range(0, len(sample), 250)]
    with collector_spared():
        timing = time_call(lambda: sum(len(extractor.extract_each(batch)) for batch in batches), repeats=1)
    return Timing(timing.seconds * count / len(sample), timing.cpu_seconds * count / len(sample))


def _identifiers(extractor: Extractor) -> Iterator[Row]:
    complaints = _corpus("complaints.jsonl")
    notes = complaints + _corpus("summaries.jsonl")
    size = f"{len(notes):,} real notes, {sum(map(len, notes)) / 1e6:.1f} million characters"
    for state in ("words seen for the first time", "words seen before"):
        timing = time_call(lambda: list(map(find_identifiers, notes)), repeats=1)
        bare = time_call(lambda: list(map(extractor.extract, notes)), repeats=1)
        yield Row("Search for identifiers", "library", size, timing, "extraction", bare, state)
    cases = list(planted(complaints, each=1000, seed=1))
    missed: Counter[str] = Counter()

    def count_missed() -> None:
        for kind, text, start, end in cases:
            missed[kind] += not any(found.start < end and found.end > start for found in find_identifiers(text))

    timing = time_call(count_missed, repeats=1)
    rejected = sum(bool(find_identifiers(note)) for note in notes)
    note = f"caught {1 - missed.total() / len(cases):.2%}, missed {dict(+missed)}; real notes rejected: {rejected}"
    yield Row("Search for identifiers", "library", f"1,000 planted of each of {len(KINDS)} kinds", timing, note=note)


def _profiles(db: Path, count: int) -> Timing:
    """The 95th percentile over 300 patients, from the query to the JSON with its sentences."""
    timings = []
    with using(db) as database:
        for patient in random.Random(1).choices(range(count // RECORDS_PER_PATIENT), k=300):
            timings.append(time_call(lambda p=patient: read_profile(f"p{p}", database).to_json(), repeats=1))
    return Timing(*(sorted(values)[284] for values in zip(*((t.seconds, t.cpu_seconds) for t in timings), strict=True)))


def _bulk(folder: Path, extractor: Extractor, texts: list[str], count: int) -> Iterator[Row]:
    source, db, size = folder / "notes.jsonl", folder / f"{count}.db", f"{count:,} notes"
    _write_notes(source, texts, count)
    taken, processed = time_command("ingest", source, "--db", db, "--json"), time_command("process", "--db", db)
    yield Row("ingest", "command", size, taken)
    yield Row("process", "command", size, processed, note="memory of the largest process")
    both = Timing(taken.seconds + processed.seconds, taken.cpu_seconds + processed.cpu_seconds)
    bare = _bare_extraction(extractor, texts, count)
    note = f"by processor time, {bare.cpu_seconds / both.cpu_seconds:.2f} of the bare rate"
    yield Row("ingest and process", "command", size, both, "bare extraction on one core", bare, note)
    yield Row("profile", "library", size, _profiles(db, count), note="95th percentile")
    yield Row("profile", "command", size, time_command("profile", "p1", "--db", db, "--json"))
    for command in ("verify", "quality"):
        yield Row(command, "command", size, time_command(command, "--db", db, "--json"))
    for file in folder.glob(f"{count}.db*"):
        file.unlink()


def _documents(folder: Path) -> Iterator[Row]:
    semd, bundle = ((_EXAMPLES / name).read_bytes() for name in ("records_semd.xml", "records_fhir.json"))
    uploads = [Upload("a.xml", semd.replace(b'"d1"', b'"d%d"' % n).replace(b'"s1"', b'"s%d"' % n)) for n in range(1000)]
    yield Row("ingest", "library", "1,000 CDA documents", time_call(lambda: ingest(uploads, folder / "cda.db"), 1))
    uploads = [Upload("a.json", bundle.replace(b'1", ', b'%d", ' % n)) for n in range(1000)]
    yield Row("ingest", "library", "1,000 FHIR bundles", time_call(lambda: ingest(uploads, folder / "fhir.db"), 1))
    refused = [Upload("a.xml", b"<a>" * 10**6), Upload("a.json", b'{"resourceType":' + b"[" * 10**6)]
    refused += [Upload("a.xml", b'<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>'), Upload("a.xml", b"<" * 30 * 2**20)]
    size = "deep XML, deep JSON, entities and 30 MB"
    yield Row("ingest, refusing", "library", size, time_call(lambda: ingest(refused, folder / "cda.db")))


def measure() -> Iterator[Row]:
    extractor = Extractor()
    if CORPORA:
        yield from _identifiers(extractor)
    texts = _corpus("complaints.jsonl") if CORPORA else pl.read_csv(_EXAMPLES / "records_notes.csv")["text"].to_list()
    with scratch() as folder:
        for count in SIZES:
            yield from _bulk(Path(folder), extractor, texts, count)
        yield from _documents(Path(folder))


if __name__ == "__main__":
    print_rows(measure())
