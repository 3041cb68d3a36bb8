"""Recommendations for a patient, made at once or prepared earlier (5.1.5)."""

import datetime
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy import Select, Text, func, literal_column, or_, select

from konsilium.algorithms import stored
from konsilium.algorithms.algorithm import Algorithm
from konsilium.algorithms.recommendations import Recommendations, recommend
from konsilium.algorithms.registry import list_algorithms
from konsilium.algorithms.trial_results import last_trials
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.progress import Progress, no_progress
from konsilium.records.profile import Profile
from konsilium.records.profiles import iter_profiles, read_profile
from konsilium.records.stored import is_latest_version
from konsilium.records.workers import in_order, local_workers
from konsilium.storage.advice_tables import recommendations
from konsilium.storage.bulk import upsert
from konsilium.storage.database import Database, DatabaseSource, using
from konsilium.storage.record_tables import extractions, records
from konsilium.text.collector import collector_spared

if TYPE_CHECKING:
    from konsilium.extraction.extractor import Extractor

BATCH_PATIENTS = 1000
_WORTH_WORKERS = 10_000

_Bases = Select[str, int, int, str]
# Grouped by the bare column, SQLite would follow its index all over the file instead of reading the file in order.
_PATIENT = records.c.patient + literal_column("''", Text)
# What a patient's recommendations rest on. While features are being rebuilt, two versions may stand side by side.
_BASIS: _Bases = (
    select(
        _PATIENT.label("patient"),
        func.max(records.c.number).label("record"),
        func.count(extractions.c.record).label("extracted"),
        func.coalesce(func.min(extractions.c.extractor) + " " + func.max(extractions.c.extractor), "").label(
            "extractor"
        ),
    )
    .outerjoin_from(records, extractions)
    .where(is_latest_version())
    .group_by(_PATIENT)
)


class NotPrepared(InputError):
    pass


def current_profile(
    patient: str, db: DatabaseSource, extractor: "Extractor | None", on: datetime.date | None = None
) -> Profile:
    """With an extractor, the patient's pending records are processed first."""
    with using(db) as database:
        profile = read_profile(patient, database, on=on)
        if extractor is None or not profile.pending:
            return profile
        from konsilium.records.processing import process_patients

        process_patients(database, [profile.patient], extractor)
        return read_profile(patient, database, on=on)


def advise(
    patient: str,
    db: DatabaseSource,
    *,
    on: datetime.date | None = None,
    algorithms: Sequence[str] = (),
    extractor: "Extractor | None" = None,
    prepared: bool = False,
) -> Recommendations:
    """Run the named algorithms, or all, on the profile as it stands today or stood on another day.

    With `prepared`, read what `prepare_advice` stored instead.
    """
    if prepared and on:
        raise InputError(
            Phrase("Prepared recommendations have their own date.", "У подготовленных рекомендаций своя дата.")
        )
    with using(db) as database:
        chosen = list_algorithms(database, algorithms)
        if prepared:
            made = _read_prepared(patient, database)
            names = {algorithm.name for algorithm in chosen}
            made = replace(made, items=tuple(item for item in made.items if item.algorithm in names))
        else:
            made = recommend(current_profile(patient, database, extractor), on or datetime.date.today(), chosen)
        return made.with_trials(last_trials(database))


def _read_prepared(patient: str, database: Database) -> Recommendations:
    patient = patient.strip() if patient.isprintable() else ""
    basis = _BASIS.where(records.c.patient == patient)
    due = _due(basis, list_algorithms(database), datetime.date.today())
    # A correction may have moved all the patient's records to another.
    query = select(recommendations, due.exists().label("due")).where(
        recommendations.c.patient == patient, basis.exists()
    )
    with database.read() as connection:
        row = connection.execute(query).first()
    if row is None or (items := stored.decode(row.content)) is None:
        raise NotPrepared(
            Phrase(
                "Nothing is prepared for this patient. `konsilium process` prepares recommendations.",
                "Для этого пациента ничего не подготовлено. Рекомендации готовит `konsilium process`.",
            )
        )
    return Recommendations(patient, row.day, items, prepared=True, outdated=bool(row.due))


def prepare_advice(
    db: DatabaseSource,
    *,
    on: datetime.date | None = None,
    redo: bool = False,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> int:
    """Store recommendations for each patient whose own are absent or outdated, or for all. Returns for how many."""
    day = on or datetime.date.today()
    with using(db) as database:
        due = _BASIS if redo else _due(_BASIS, list_algorithms(database), day)
        with database.read() as connection:
            total = connection.scalar(select(func.count()).select_from(due.subquery())) or 0
        if not total:
            return 0
        done = 0
        for rows in _prepared_batches(database, due, day, workers if total >= _WORTH_WORKERS else 1):
            if rows:
                with database.write() as connection:
                    upsert(connection, recommendations, rows)
            progress(done := done + len(rows), total)
    return done


def _due(basis: _Bases, algorithms: Sequence[Algorithm], day: datetime.date) -> _Bases:
    now, kept = basis.subquery(), recommendations.c
    changed = (kept[name] != now.c[name] for name in ("record", "extracted", "extractor"))
    aged = (kept.valid_until < day, kept.day > day)
    differs = or_(kept.patient.is_(None), kept.algorithms != _digest(algorithms), *changed, *aged)
    return select(now).outerjoin(recommendations, kept.patient == now.c.patient).where(differs).correlate(None)


def _digest(algorithms: Sequence[Algorithm]) -> str:
    return hashlib.sha256(" ".join(algorithm.fingerprint for algorithm in algorithms).encode()).hexdigest()[:16]


def _prepared_batches(
    database: Database, due: _Bases, day: datetime.date, workers: int | None
) -> Iterator[list[dict[str, object]]]:
    with local_workers(workers) as (executor, width), database.read() as connection:
        source = database if width == 1 else database.engine.url.render_as_string(hide_password=False)
        found = connection.execute(due.order_by("patient"), execution_options={"yield_per": BATCH_PATIENTS})
        batches = ({row["patient"]: dict(row) for row in rows} for rows in found.mappings().partitions(BATCH_PATIENTS))
        yield from in_order(executor, width, partial(_prepare, source, day), batches)


def _prepare(db: DatabaseSource, day: datetime.date, bases: dict[str, dict[str, object]]) -> list[dict[str, object]]:
    """Each basis was read before its profile, so a record that comes in between leaves the patient due."""
    rows = []
    with collector_spared(), using(db) as database:
        algorithms = list_algorithms(database)
        shared = {"algorithms": _digest(algorithms), "day": day}
        for profile in iter_profiles(database, list(bases)):
            items = recommend(profile, day, algorithms).items
            later = [
                record.date.date() - datetime.timedelta(1) for record in profile.records if record.date.date() > day
            ]
            until = min([*later, *(item.advice.until for item in items)])
            rows.append(bases[profile.patient] | shared | {"valid_until": until, "content": stored.encode(items)})
    return rows
