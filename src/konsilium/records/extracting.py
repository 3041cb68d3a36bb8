"""The work on a batch of records. It needs no database, so it can run in any process on any machine."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from konsilium.extraction.extractor import Extractor
from konsilium.extraction.feature import Feature, RecordContext
from konsilium.records.control import Fault, control
from konsilium.records.stored import decode_structured, encode_features
from konsilium.text.collector import collector_spared

Extracted = tuple[int, str, str, str | None]
"""A row of the table `extractions`."""

_NOTES_AT_ONCE = 250


@dataclass(frozen=True)
class ExtractorSettings:
    """The files that an `Extractor` is built from. On a cluster, every worker must see them at the same paths."""

    rules: Sequence[str | Path] = ()
    vocabulary: Sequence[str | Path] = ()
    mappings: Sequence[str | Path] = ()
    coder: str | Path | None = None


@dataclass(frozen=True)
class Job:
    """Equal for the batches of one run only, so that a long-lived worker reads edited rules anew."""

    run: str
    rules: tuple[Path, ...]
    vocabulary: tuple[Path, ...]
    mappings: tuple[Path, ...]
    coder: Path | None


@dataclass(frozen=True, repr=False)
class Batch:
    """Opaque to Dask, which would otherwise look through it and log it when a task fails."""

    rows: list[tuple[Any, ...]]


@functools.lru_cache(maxsize=1)
def _extractor(job: Job) -> Extractor:
    return Extractor(job.rules, job.vocabulary, job.mappings, job.coder)


def extractor_version(job: Job) -> str:
    return _extractor(job).version


def run_batch(job: Job, batch: Batch) -> list[Extracted]:
    with collector_spared():
        return extract_batch(_extractor(job), batch)


def extract_batch(extractor: Extractor, batch: Batch) -> list[Extracted]:
    extracted = []
    for first in range(0, len(batch.rows), _NOTES_AT_ONCE):
        rows = batch.rows[first : first + _NOTES_AT_ONCE]
        notes, seen = [], []
        for _, text, date, sex, age, birth_date, supplier, structured, _ in rows:
            fields, entries, in_reading = decode_structured(structured)
            notes.append((text, RecordContext(date.date(), sex, age, birth_date, supplier or None, fields, entries)))
            seen.append(in_reading)
        results = _extract_each(extractor, notes)
        for (number, *_, received), note, features, in_reading in zip(rows, notes, results, seen, strict=True):
            if isinstance(features, Exception):
                features, faults = [], [Fault("failed")]
            else:
                faults = control(*note, received.date(), features, extractor.concepts)
            faults += map(Fault, in_reading)
            encoded = orjson.dumps(list(dict.fromkeys(map(tuple, faults)))).decode() if faults else None
            extracted.append((number, extractor.version, encode_features(features), encoded))
    return extracted


def _extract_each(extractor: Extractor, notes: list[tuple[str, RecordContext]]) -> Sequence[list[Feature] | Exception]:
    try:
        return extractor.extract_each(notes)
    except Exception as error:  # one record must not hold up the others
        return [_extract_each(extractor, [note])[0] for note in notes] if len(notes) > 1 else [error]
