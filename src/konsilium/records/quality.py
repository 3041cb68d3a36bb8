"""The quality of what suppliers send, by supplier and over time (5.1.3)."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

import orjson
from sqlalchemy import Row, func, select

from konsilium.progress import Progress, no_progress
from konsilium.records.control import CHECKS, Fault, Group, is_same_age
from konsilium.records.copies import CopyFinder
from konsilium.records.dates import DAYS_IN_YEAR
from konsilium.records.facts import shown_date
from konsilium.records.stored import is_latest_version
from konsilium.storage.database import DatabaseSource, using
from konsilium.storage.record_tables import extractions, ledger, records, rejections

if TYPE_CHECKING:
    import polars as pl

Period = Literal["day", "week", "month", "quarter", "year"]

GROUPS: tuple[Group, ...] = get_args(Group)
COUNTS = ("records", "corrected", "pending", "rejected", "faulty", *GROUPS)
"""Each counts records. `faulty` are those with any fault; `records` leaves out the rejected and old versions."""
_COLUMNS = ("patient", "number", "id", "supplier", "version", "date", "sex", "age", "birth_date", "text")
EXAMPLES = 10
_ROWS_AT_ONCE = 500


class FaultyRecord(NamedTuple):
    supplier: str
    id: str
    patient: str
    date: str
    check: str
    feature: str | None


@dataclass(frozen=True)
class QualityResult:
    period: Period
    counts: Mapping[tuple[str, str], Counter[str]]
    """`COUNTS` by supplier and period."""
    checks: Mapping[str, Counter[str]]
    """How many records failed each check, by supplier."""
    rejections: Mapping[str, Counter[str]]
    """How many were rejected for each cause, by supplier."""
    examples: tuple[FaultyRecord, ...]
    """Up to ten records for each supplier and check."""

    @property
    def total(self) -> Counter[str]:
        return sum(self.counts.values(), Counter())

    def by(self, axis: Literal["supplier", "period"]) -> dict[str, Counter[str]]:
        sums: dict[str, Counter[str]] = defaultdict(Counter)
        for key, counts in self.counts.items():
            sums[key[axis == "period"]] += counts
        return dict(sorted(sums.items()))

    def to_json(self) -> dict[str, object]:
        suppliers = [
            {"supplier": name, **_listed(counts), "checks": self.checks[name], "rejections": self.rejections[name]}
            for name, counts in self.by("supplier").items()
        ]
        examples = [example._asdict() for example in self.examples]
        return {**_listed(self.total), "suppliers": suppliers, "periods": self._rows(), "examples": examples}

    def to_frame(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(self._rows(), schema=["supplier", "period", *COUNTS])

    def _repr_html_(self) -> str:
        return self.to_frame()._repr_html_()

    def _rows(self) -> list[dict[str, object]]:
        return [{"supplier": key[0], "period": key[1], **_listed(counts)} for key, counts in self.counts.items()]


def check_quality(
    db: DatabaseSource,
    period: Period = "month",
    *,
    faults_to: str | Path | None = None,
    progress: Progress = no_progress,
) -> QualityResult:
    """Count faults by the records' own dates. `faults_to` names a table to list every one of them in."""
    write_faults = _table_writer(faults_to) if faults_to else None
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    checks: dict[str, Counter[str]] = defaultdict(Counter)
    causes: dict[str, Counter[str]] = defaultdict(Counter)
    examples: list[FaultyRecord] = []
    every: list[FaultyRecord] = []
    query = select(*(records.c[name] for name in _COLUMNS), extractions.c.record, extractions.c.faults)
    query = query.outerjoin_from(records, extractions).where(is_latest_version()).order_by(records.c.patient)
    with using(db) as database, database.read() as connection:
        total = connection.scalar(select(ledger.c.records))
        rows = connection.execute(query, execution_options={"yield_per": _ROWS_AT_ONCE})
        for done, (row, faults) in enumerate(_with_faults(rows), 1):
            tally = counts[row.supplier, _period_of(row.date, period)]
            tally["records"] += 1
            tally["corrected"] += row.version > 1
            tally["pending"] += row.record is None
            if faults:
                tally.update({"faulty", *(CHECKS[fault.check][0] for fault in faults)})
                checks[row.supplier].update({fault.check for fault in faults})
                named = [
                    FaultyRecord(row.supplier, row.id, row.patient, shown_date(row.date), *each) for each in faults
                ]
                examples += (each for each in named if checks[row.supplier][each.check] <= EXAMPLES)
                if write_faults:
                    every += named
            if done % _ROWS_AT_ONCE == 0:
                progress(done, total)
        when = func.coalesce(rejections.c.date, rejections.c.received)
        turned_away = select(rejections.c.supplier, when, rejections.c.kind).execution_options(yield_per=_ROWS_AT_ONCE)
        for supplier, date, kind in connection.execute(turned_away):
            counts[supplier, _period_of(date, period)]["rejected"] += 1
            causes[supplier][kind] += 1
    if write_faults:
        write_faults(every)
    examples.sort(key=lambda faulty: (faulty.supplier, faulty.check, faulty.date, faulty.id))
    return QualityResult(period, dict(sorted(counts.items())), checks, causes, tuple(examples))


def _table_writer(path: str | Path) -> Callable[[list[FaultyRecord]], None]:
    """Refuses an unknown format at once, before the long pass."""
    import polars as pl

    from konsilium.tables.writer import check_table_path, write_table

    check_table_path(path)
    schema = dict.fromkeys(FaultyRecord._fields, pl.String)
    return lambda faults: write_table(pl.DataFrame(faults, schema, orient="row"), path)


def _listed(counts: Counter[str]) -> dict[str, object]:
    return {name: counts[name] for name in COUNTS}


def _period_of(date: datetime.datetime, period: Period) -> str:
    if period == "week":
        return "{}-W{:02}".format(*date.isocalendar())
    if period == "quarter":
        return f"{date.year}-Q{(date.month + 2) // 3}"
    return date.isoformat()[: {"day": 10, "month": 7, "year": 4}[period]]


def _with_faults(rows: Iterable[Any]) -> Iterator[tuple[Row[Any], list[Fault]]]:
    """Faults between records are found afresh each time, since an earlier record may arrive later."""
    for _, group in groupby(rows, key=lambda row: row[0]):
        history = sorted(group, key=lambda row: (row.date, row.number))
        finder = CopyFinder()
        for previous, row in zip([None, *history], history, strict=False):
            faults = [Fault(*fault) for fault in orjson.loads(row.faults)] if row.faults else []
            if len(history) > 1 and finder.add(row.text):
                faults.append(Fault("copied"))
            if previous and previous.sex != row.sex:
                faults.append(Fault("other_sex"))
            if previous and not _is_same_birth(previous, row):
                faults.append(Fault("other_birth"))
            yield row, faults


def _is_same_birth(previous: Row[Any], row: Row[Any]) -> bool:
    if previous.birth_date and row.birth_date:
        return bool(previous.birth_date == row.birth_date)
    if row.birth_date:
        previous, row = row, previous
    born = previous.birth_date or previous.date.date() - datetime.timedelta(days=previous.age * DAYS_IN_YEAR)
    return is_same_age(row.age, born, row.date.date())
