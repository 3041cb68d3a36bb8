"""The work on a batch of records. It needs no database, so it can run in any process on any machine."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from konsilium.extraction.extractor import Extractor
from konsilium.extraction.feature import RecordContext
from konsilium.records.control import Fault, control
from konsilium.records.stored import decode_structured, encode_features
from konsilium.text.collector import collector_spared

Extracted = tuple[int, str, str, str | None]
"""A row of the table `extractions`."""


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
    for number, text, date, sex, age, birth_date, supplier, structured, received in batch.rows:
        fields, entries, seen = decode_structured(structured)
        record = RecordContext(date.date(), sex, age, birth_date, supplier or None, fields, entries)
        try:
            features = extractor.extract(text, record)
        except Exception:  # one record must not hold up all those behind it
            features, faults = [], [Fault("failed")]
        else:
            faults = control(text, record, received.date(), features, extractor.concepts)
        faults += map(Fault, seen)
        encoded = orjson.dumps(list(dict.fromkeys(map(tuple, faults)))).decode() if faults else None
        extracted.append((number, extractor.version, encode_features(features), encoded))
    return extracted
