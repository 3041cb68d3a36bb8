"""Appending to the raw records. Each is sealed with the one before it, so that any change shows (5.2.4, 5.2.5)."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, delete, select, update

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.records.dates import stored_time
from konsilium.records.record import Record, Rejection, place_of
from konsilium.storage.bulk import among, insert_rows
from konsilium.storage.record_tables import ledger, patients, records, rejections

_ID_TAKEN = Phrase(
    "this id belongs to another patient's record. Give the record its own id or its own --supplier; "
    "to move the stored one to this patient, send it with nothing else changed",
    "этот идентификатор занят записью другого пациента. Дайте записи свой идентификатор или свой --supplier; "
    "чтобы перенести сохранённую запись к этому пациенту, отправьте её без других изменений",
)
_OTHER_PATIENT = Phrase(
    "another supplier uses this patient id for someone of another sex or age. Give each supplier's ids a prefix",
    "у другого поставщика под этим идентификатором человек другого пола или возраста. Добавьте префикс поставщика",
)


@dataclass
class Appended:
    records: int
    """How many the database holds now."""
    seal: bytes
    accepted: list[Record] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    duplicates: int = 0
    corrected: int = 0


def seal_of(before: bytes, row: Sequence[Any]) -> bytes:
    """The seal of a row of `records`, from its columns in order. Stored databases depend on this never changing."""
    described = orjson.dumps((*row[:9], repr(row[9]), *row[10:12], *row[13:15], row[15].hex(), row[16]))
    return hashlib.sha256(b"".join((before, described, row[12]))).digest()


def seal_text(count: int, seal: bytes) -> str:
    return f"{count}:{seal.hex()}"


def take_turn(connection: Connection) -> tuple[int, bytes]:
    """Wait until no other writer is at work. Returns the number of records and the last seal."""
    head = connection.execute(select(ledger.c.records, ledger.c.seal).with_for_update()).first()
    if head is None:
        raise InputError(
            Phrase("The ledger was removed. Run `konsilium verify`.", "Журнал удалён. Выполните `konsilium verify`.")
        )
    return head.records, head.seal


def append(connection: Connection, batch: Sequence[Record], rejected: Sequence[Rejection]) -> Appended:
    """Store the records that are new, and note why others were rejected."""
    outcome = Appended(*take_turn(connection), rejected=list(rejected))
    received = stored_time(datetime.now(UTC).replace(tzinfo=None))
    versions = _versions(connection, batch)
    known = _Patients(connection, batch)
    rows = []
    for record in batch:
        earlier = versions[record.series, record.supplier]
        if record.fingerprint in earlier:
            outcome.duplicates += 1
            continue
        date = datetime.fromisoformat(record.date)
        version = _Version(record.id, record.revision, record.patient, hash((date, record.text, record.structured)))
        replaced = _replaced(earlier, version) if earlier else None
        is_moved = replaced is not None and replaced.patient != record.patient
        reason = _ID_TAKEN if is_moved and replaced and replaced.says != version.says else None
        if reason or not known.add(record):
            reason, place = reason or _OTHER_PATIENT, place_of(record.origin)
            outcome.rejected.append(Rejection(record.id, reason, "other_patient", place, record.supplier, date))
            continue
        outcome.corrected += replaced is not None
        earlier[record.fingerprint] = version
        outcome.records += 1
        row = (outcome.records, *record[:4], len(earlier), *record[4:14], received)
        outcome.seal = seal_of(outcome.seal, row)
        rows.append((*row, outcome.seal))
        outcome.accepted.append(record)
    if rows:
        insert_rows(connection, records, rows)
        known.store(connection)
        connection.execute(update(ledger).values(records=outcome.records, seal=outcome.seal))
    _note_rejections(connection, outcome.rejected, received)
    return outcome


class _Version(NamedTuple):
    id: str
    revision: int
    patient: str
    says: int


def _versions(connection: Connection, batch: Sequence[Record]) -> dict[tuple[str, str], dict[bytes, _Version]]:
    """The stored versions of each series in the batch, by their fingerprints and in order."""
    columns = ("series", "supplier", "fingerprint", "id", "revision", "patient", "date", "text", "structured")
    query = select(*(records.c[name] for name in columns)).order_by(records.c.version)
    query = query.where(among(connection, records.c.series, {record.series for record in batch}))
    versions: dict[tuple[str, str], dict[bytes, _Version]] = defaultdict(dict)
    for series, supplier, fingerprint, id_, revision, patient, *says in connection.execute(query):
        versions[series, supplier][fingerprint] = _Version(id_, revision, patient, hash(tuple(says)))
    return versions


def _replaced(earlier: dict[bytes, _Version], new: _Version) -> _Version | None:
    """Two documents of one set that bear the same version number and different ids do not replace each other."""
    return next((old for old in reversed(earlier.values()) if old.id == new.id or old.revision != new.revision), None)


class _Patients:
    """The sex and birth year that each supplier last gave for the patients of a batch."""

    def __init__(self, connection: Connection, batch: Sequence[Record]) -> None:
        self._known: dict[str, dict[str, tuple[str, int]]] = defaultdict(dict)
        query = select(patients).where(among(connection, patients.c.patient, {record.patient for record in batch}))
        for patient, supplier, sex, birth_year in connection.execute(query):
            self._known[patient][supplier] = sex, birth_year
        self._changed: set[str] = set()

    def add(self, record: Record) -> bool:
        """False when a supplier new to this patient describes somebody else."""
        by_supplier = self._known[record.patient]
        own = by_supplier.get(record.supplier)
        if own and _describes(own, record):
            return True
        if not own and by_supplier and not any(_describes(other, record) for other in by_supplier.values()):
            return False
        by_supplier[record.supplier] = record.sex, record.birth_year
        self._changed.add(record.patient)
        return True

    def store(self, connection: Connection) -> None:
        connection.execute(delete(patients).where(among(connection, patients.c.patient, self._changed)))
        rows = [
            (patient, supplier, *own) for patient in self._changed for supplier, own in self._known[patient].items()
        ]
        insert_rows(connection, patients, rows)


def _describes(person: tuple[str, int], record: Record) -> bool:
    return person[0] == record.sex and abs(person[1] - record.birth_year) <= 1


def _note_rejections(connection: Connection, rejected: Sequence[Rejection], received: str) -> None:
    """Once each, however often the same record is sent."""
    rows = {}
    for id_, reason, kind, place, supplier, date in rejected:
        key = hashlib.sha256(orjson.dumps((supplier, id_ or place, date, kind))).digest()
        rows[key] = (key, supplier, id_, date and stored_time(date), kind, str(reason), received)
    if rows:
        noted = set(connection.scalars(select(rejections.c.key).where(rejections.c.key.in_(rows))))
        insert_rows(connection, rejections, [row for key, row in rows.items() if key not in noted])
