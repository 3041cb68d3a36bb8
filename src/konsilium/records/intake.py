"""Taking suppliers' records in (5.2)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.progress import Progress, no_progress
from konsilium.records.ledger import append, seal_text
from konsilium.records.record import MAX_ID_CHARACTERS, Record, Rejection, place_of
from konsilium.records.sources import RecordSource, expand, read_source
from konsilium.storage.database import DatabaseSource, using

BATCH_RECORDS = 5000
BATCH_BYTES = 8 * 2**20
MAX_LISTED_PATIENTS = 10_000


@dataclass(frozen=True)
class IntakeResult:
    accepted: int
    duplicates: int
    rejected: tuple[Rejection, ...]
    corrected: int
    """How many of the accepted are new versions of stored records."""
    skipped: Mapping[str, int]
    """FHIR resources of other types, and a folder's files of other kinds."""
    seal: str
    """Keep it outside the database, and `verify` can later tell that these records are still as they were."""
    patients: tuple[str, ...]
    """The first 10,000 patients who have new records."""

    def to_json(self) -> dict[str, object]:
        return {
            "accepted": self.accepted,
            "duplicates": self.duplicates,
            "rejected": [rejection.to_json() for rejection in self.rejected],
            "corrected": self.corrected,
            "skipped": dict(self.skipped),
            "seal": self.seal,
        }


def ingest(
    sources: "RecordSource | Sequence[RecordSource]",
    db: DatabaseSource,
    *,
    supplier: str | None = None,
    only_supplier: bool = False,
    progress: Progress = no_progress,
) -> IntakeResult:
    """Check and store tables, СЭМД and FHIR bundles, or folders of them. It is always safe to run again."""
    if supplier and (len(supplier) > MAX_ID_CHARACTERS or not supplier.isprintable()):
        raise InputError(
            Phrase(
                "A supplier's name is one line of at most 300 characters.",
                "Название поставщика — одна строка не длиннее 300 знаков.",
            )
        )
    skipped: Counter[str] = Counter()
    files = enumerate(expand(sources, skipped), 1)
    readings = (item for number, source in files for item in read_source(source, number, supplier, skipped))
    if only_supplier:
        readings = (_as_from(supplier or "", reading) for reading in readings)
    accepted = duplicates = corrected = 0
    rejected: list[Rejection] = []
    patients: dict[str, None] = {}
    with using(db, create=True) as database:
        for batch, turned_away in _batches(readings):
            with database.write() as connection:
                outcome = append(connection, batch, turned_away)
            accepted += len(outcome.accepted)
            duplicates += outcome.duplicates
            corrected += outcome.corrected
            rejected += outcome.rejected
            if len(patients) < MAX_LISTED_PATIENTS:
                patients |= dict.fromkeys(record.patient for record in outcome.accepted)
            progress(accepted + duplicates + len(rejected), None)
    seal, listed = seal_text(outcome.records, outcome.seal), tuple(patients)[:MAX_LISTED_PATIENTS]
    return IntakeResult(accepted, duplicates, tuple(rejected), corrected, skipped, seal, listed)


def _as_from(supplier: str, reading: Record | Rejection) -> Record | Rejection:
    """One supplier must not write, or correct, records in another's name."""
    if reading.supplier == supplier:
        return reading
    if isinstance(reading, Rejection):
        return reading._replace(supplier=supplier)
    reason = Phrase("It names another supplier than «{}».", "В записи указан не поставщик «{}», а другой.")
    return Rejection(reading.id, reason.format(supplier), "other_supplier", place_of(reading.origin), supplier)


def _batches(readings: Iterable[Record | Rejection]) -> Iterator[tuple[list[Record], list[Rejection]]]:
    """There is at least one, if only an empty one."""
    batch: list[Record] = []
    rejected: list[Rejection] = []
    size = 0
    for reading in readings:
        if isinstance(reading, Rejection):
            rejected.append(reading)
        else:
            batch.append(reading)
            size += len(reading.content)
        if len(batch) + len(rejected) >= BATCH_RECORDS or size >= BATCH_BYTES:
            yield batch, rejected
            batch, rejected, size = [], [], 0
    yield batch, rejected
