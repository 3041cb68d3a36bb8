"""Whether the raw records are still as they were received (5.2.5)."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, func, inspect, select, text
from sqlalchemy.exc import DBAPIError

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.progress import Progress, no_progress
from konsilium.records.dates import stored_time
from konsilium.records.ledger import seal_of, seal_text
from konsilium.storage.database import DatabaseSource, using
from konsilium.storage.record_tables import extractions, ledger, records
from konsilium.storage.schema import missing_guards

MAX_LISTED_FAULTS = 1000
_ROWS_AT_ONCE = 500


class Damage(NamedTuple):
    kind: Literal["changed", "removed", "added", "ledger", "seal", "guard"]
    reason: str
    number: int | None = None
    id: str | None = None


@dataclass(frozen=True)
class Verification:
    records: int
    """How many the ledger says were stored."""
    seal: str
    faults: tuple[Damage, ...]
    """The first 1,000."""
    anchored: bool
    """Whether a seal kept outside the database was checked too."""

    @property
    def intact(self) -> bool:
        return not self.faults

    def to_json(self) -> dict[str, object]:
        faults = [fault._asdict() for fault in self.faults]
        return {"intact": self.intact, "records": self.records, "seal": self.seal, "faults": faults}


def verify(db: DatabaseSource, seal: str | None = None, *, progress: Progress = no_progress) -> Verification:
    """Check every record against its seal. An earlier `seal` also exposes someone who made the seals anew."""
    anchor = _parse_seal(seal) if seal else None
    with using(db) as database, database.read() as connection:
        head = connection.execute(select(ledger.c.records, ledger.c.seal)).first()
        count, last = (head.records, bytes(head.seal)) if head else (0, b"")
        faults: list[Damage] = []
        try:
            faults += islice(_damage(connection, (count, last) if head else None, anchor, progress), MAX_LISTED_FAULTS)
        except DBAPIError as error:
            if error.connection_invalidated:
                raise
            faults.append(Damage("changed", Phrase("the records cannot be read back", "записи не читаются")))
    return Verification(count, seal_text(count, last), tuple(faults), anchor is not None)


def _parse_seal(seal: str) -> tuple[int, bytes]:
    if not (match := re.fullmatch(r"([0-9]{1,18}):((?:[0-9a-f]{64})?)", seal.strip().lower())):
        raise InputError(
            Phrase(
                "A seal is a number, a colon and 64 hexadecimal digits, as `ingest` and `verify` print it.",
                "Печать — это число, двоеточие и 64 шестнадцатеричные цифры, как их выводят `ingest` и `verify`.",
            )
        )
    return int(match[1]), bytes.fromhex(match[2])


def _damage(
    connection: Connection, head: tuple[int, bytes] | None, anchor: tuple[int, bytes] | None, progress: Progress
) -> Iterator[Damage]:
    if not inspect(connection).has_table(records.name):
        yield Damage("removed", Phrase("the table of records was dropped", "таблица записей удалена"))
        return
    if head is None:
        yield Damage("ledger", Phrase("the ledger was emptied", "журнал очищен"))
    previous, before = 0, b""
    anchor_seen = anchor in (None, (0, b""))
    # Plain SQL, so that a value which is no longer of its column's type is reported and does not stop the check.
    query = text(f"SELECT {', '.join(records.columns.keys())} FROM records ORDER BY number")
    for row in connection.execute(query, execution_options={"yield_per": _ROWS_AT_ONCE}):
        number = row[0]
        if number < 1 or (head and number > head[0]):
            yield Damage("added", Phrase("added outside intake", "добавлена в обход приёма"), number, str(row[2]))
            continue
        if number > previous + 1:
            yield _removed(previous + 1, number - 1)
        elif not _is_sealed(before, row):
            yield Damage("changed", Phrase("changed after it was stored", "изменена после приёма"), number, str(row[2]))
        previous, before = number, row[-1]
        anchor_seen |= anchor == (number, before)
        if number % _ROWS_AT_ONCE == 0:
            progress(number, head and head[0])
    # Features outlive their record when the ledger is wound back to hide its removal.
    newest = max(head[0], connection.scalar(select(func.max(extractions.c.record))) or 0) if head else 0
    if previous < newest:
        yield _removed(previous + 1, newest)
    elif head and before != head[1]:
        yield Damage("ledger", Phrase("the last seal is not the ledger's", "последняя печать не совпадает с журналом"))
    if not anchor_seen:
        reason = Phrase(
            "the given seal is not among the stored ones: the records were rewritten, or it is another database's",
            "указанной печати нет среди сохранённых: записи переписаны, либо она от другой базы",
        )
        yield Damage("seal", reason)
    for guard in missing_guards(connection):
        yield Damage("guard", Phrase("the trigger {} is gone or off", "триггер {} удалён или отключён").format(guard))


def _is_sealed(before: bytes, row: Sequence[Any]) -> bool:
    values = list(row)
    if isinstance(values[7], datetime.datetime):  # PostgreSQL's driver parses what SQLite keeps as text
        values[7], values[16] = stored_time(values[7]), stored_time(values[16])
    try:
        return bool(seal_of(before, values) == values[-1])
    except (TypeError, AttributeError):
        return False


def _removed(first: int, last: int) -> Damage:
    if first == last:
        return Damage("removed", Phrase("removed", "удалена"), first)
    return Damage("removed", Phrase("removed, with all up to no. {}", "удалена, как и все до № {}").format(last), first)
