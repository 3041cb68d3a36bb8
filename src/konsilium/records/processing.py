"""Deferred extraction (5.1.5). Nothing is claimed or locked while it runs, so a kill leaves nothing to repair."""

import uuid
from collections.abc import Collection, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from sqlalchemy import ColumnElement, delete, exists, func, select, true

from konsilium.extraction.extractor import Extractor
from konsilium.progress import Progress, no_progress
from konsilium.records.extracting import (
    Batch,
    Extracted,
    ExtractorSettings,
    Job,
    extract_batch,
    extractor_version,
    run_batch,
)
from konsilium.records.ledger import take_turn
from konsilium.records.workers import InThisProcess, cluster_workers, in_order, local_workers
from konsilium.storage.bulk import among, insert_rows
from konsilium.storage.database import Database, DatabaseSource, using
from konsilium.storage.record_tables import extractions, ledger, records

Redo = Literal["outdated", "all"]

BATCH_RECORDS = 1000
BATCH_CHARACTERS = 500_000
_BUILT_IN = ExtractorSettings()
_FAILED = '["failed",'
_INPUTS = ("number", "text", "date", "sex", "age", "birth_date", "supplier", "structured", "received")
_DONE = exists().where(extractions.c.record == records.c.number)


@dataclass(frozen=True)
class ProcessResult:
    processed: int
    failed: int
    """Of the processed, those on which extraction failed; `quality` lists them."""
    outdated: int
    """Records whose features came from another version of the extractor."""
    extractor: str

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def process(
    db: DatabaseSource,
    *,
    settings: ExtractorSettings = _BUILT_IN,
    workers: int | None = None,
    scheduler: str | None = None,
    redo: Redo | None = None,
    progress: Progress = no_progress,
) -> ProcessResult:
    """Extract the features of the records that have none yet, on all cores or on a Dask cluster.

    `redo` also rebuilds those that another version of the extractor made, or all.
    """
    files = (settings.rules, settings.vocabulary, settings.mappings)
    rules, vocabulary, mappings = (tuple(Path(path).absolute() for path in paths) for paths in files)
    job = Job(
        uuid.uuid4().hex, rules, vocabulary, mappings, Path(settings.coder).absolute() if settings.coder else None
    )
    with using(db) as database:
        stored, done, done_up_to = _counts(database)
        total, start = (stored, 0) if redo else (stored - done, done_up_to)
        with _workers(database, total, start, redo, workers, scheduler) as (executor, width):
            # Asked of every worker at once, so that they all start up side by side.
            answers = [executor.submit(extractor_version, job) for _ in range(width)]
            version = answers[0].result()
            wanted = {None: ~_DONE, "outdated": ~_DONE.where(extractions.c.extractor == version), "all": true()}[redo]
            processed = failed = 0
            for extracted in in_order(executor, width, partial(run_batch, job), _batches(database, wanted, start)):
                written = _store(database, extracted, replace=redo is not None)
                processed += len(written)
                failed += sum(_FAILED in (row[3] or "") for row in written)
                progress(processed, max(processed, total))
        with database.read() as connection:
            outdated = connection.scalar(select(func.count()).where(extractions.c.extractor != version))
    return ProcessResult(processed, failed, outdated or 0, version)


def process_patients(db: DatabaseSource, patients: Collection[str], extractor: Extractor) -> int:
    """Online extraction: these patients' pending records, at once and in this process. Returns how many."""
    with using(db) as database:
        with database.read() as connection:
            pending = select(records.c.number).where(among(connection, records.c.patient, patients), ~_DONE)
            numbers = connection.scalars(pending).all()
            wanted = among(connection, records.c.number, numbers)
        batches = _batches(database, wanted, 0) if numbers else ()
        return sum(len(_store(database, extract_batch(extractor, batch), replace=False)) for batch in batches)


def _counts(database: Database) -> tuple[int, int, int]:
    """How many records are stored, how many are processed, and a number up to which surely all are."""
    with database.read() as connection:
        stored = connection.scalar(select(ledger.c.records)) or 0
        done = connection.scalar(select(func.count()).select_from(extractions)) or 0
        last = connection.scalar(select(func.max(extractions.c.record)))
    return stored, done, done if last == done else 0


def _workers(
    database: Database, total: int, start: int, redo: Redo | None, workers: int | None, scheduler: str | None
) -> AbstractContextManager[tuple[Executor, int]]:
    if scheduler:
        return cluster_workers(scheduler)
    if workers is None and total <= BATCH_RECORDS:
        first = next(_batches(database, true() if redo else ~_DONE, start), Batch([]))
        if len(first.rows) >= total:  # one batch is not worth starting processes for
            return nullcontext((InThisProcess(), 1))
    return local_workers(workers)


def _batches(database: Database, wanted: ColumnElement[bool], after: int) -> Iterator[Batch]:
    """Each is read when it is needed, so it leaves out what another run has done by then."""
    query = select(*(records.c[name] for name in _INPUTS)).where(wanted).order_by(records.c.number)
    while True:
        rows, size = [], 0
        page = query.where(records.c.number > after).limit(BATCH_RECORDS).execution_options(yield_per=100)
        with database.read() as connection, connection.execute(page) as found:
            for row in found:
                rows.append(tuple(row))
                size += len(row[1]) + len(row[7] or "")
                if size >= BATCH_CHARACTERS:
                    break
        if not rows:
            return
        after = rows[-1][0]
        yield Batch(rows)


def _store(database: Database, extracted: list[Extracted], replace: bool) -> list[Extracted]:
    """Write a batch whole, but for the records that another run has written meanwhile."""
    with database.write() as connection:
        take_turn(connection)
        same_records = among(connection, extractions.c.record, [row[0] for row in extracted])
        if replace:
            connection.execute(delete(extractions).where(same_records))
        elif done := set(connection.scalars(select(extractions.c.record).where(same_records))):
            extracted = [row for row in extracted if row[0] not in done]
        insert_rows(connection, extractions, extracted)
    return extracted
