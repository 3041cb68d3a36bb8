"""De-identification, for the supplier's own side (5.2.2). It opens no database and no connection."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.progress import Progress, no_progress
from konsilium.records.formats.cda_masking import mask_cda
from konsilium.records.formats.fhir_masking import mask_bundle
from konsilium.records.formats.table import HEADER_HINTS
from konsilium.records.formats.table_masking import mask_table
from konsilium.records.identifiers.kinds import Kind
from konsilium.records.masking import Masker, read_key
from konsilium.records.record import Format
from konsilium.records.sources import expand, format_of, read_document, safe_name
from konsilium.tables.reader import read_table
from konsilium.tables.writer import SUFFIXES, write_table

_DOCUMENT_SUFFIXES = {"cda": ".xml", "fhir": ".json"}


@dataclass(frozen=True)
class Deidentification:
    written: tuple[Path, ...]
    masked: Mapping[Kind, int]
    failed: tuple[tuple[str, str], ...]
    """The documents that could not be read, with the reason. Nothing is written for them."""
    skipped: int
    """A folder's files of other kinds, which are not copied."""

    def to_json(self) -> dict[str, object]:
        failed = [{"file": name, "reason": reason} for name, reason in self.failed]
        written = list(map(str, self.written))
        return {"written": written, "masked": dict(self.masked), "failed": failed, "skipped": self.skipped}


def deidentify(
    sources: str | Path | Sequence[str | Path], out: str | Path, key: str | Path, *, progress: Progress = no_progress
) -> Deidentification:
    """Write masked copies into the folder `out`, or one source's into the file `out`. `key` is the key's file."""
    masker = Masker(read_key(key))
    skipped: Counter[str] = Counter()
    files = [Path(str(file)) for file in expand(sources, skipped)]
    out = Path(out)
    is_file = out.suffix.lower() in (*SUFFIXES, *_DOCUMENT_SUFFIXES.values())
    if is_file and len(files) != 1:
        raise InputError(Phrase("For several files, --out is a folder.", "Для нескольких файлов --out — это папка."))
    if any(file.resolve().is_relative_to(out.resolve()) for file in [*files, Path(key)]):
        message = Phrase(
            "{}: the originals and the key must stay apart from the copies. Choose another place for --out.",
            "{}: исходные файлы и ключ должны лежать отдельно от копий. Укажите в --out другое место.",
        )
        raise InputError(message.format(out))
    written: dict[Path, None] = {}
    failed = []
    for number, file in enumerate(files, 1):
        form, name = format_of(file), safe_name(file.name, number)
        target = out if is_file else out / _copy_name(file, form, name, masker)
        if target in written:
            target = target.with_stem(f"{target.stem}-{number}")
        if form == "table":
            write_table(mask_table(read_table(file, HEADER_HINTS), masker), target)
        else:
            try:
                content = (mask_cda if form == "cda" else mask_bundle)(read_document(file, form), masker)
            except InputError as error:
                failed.append((name, error.message))
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        written[target] = None
        progress(number, len(files))
    return Deidentification(tuple(written), +masker.counts, tuple(failed), skipped.total())


def _copy_name(file: Path, form: Format, safe: str, masker: Masker) -> str:
    """A document's name often holds its patient's name or card number, so it is never kept."""
    if form != "table":
        return masker.pseudonym(file.name) + _DOCUMENT_SUFFIXES[form]
    stem = file.stem if safe == file.name else masker.pseudonym(file.name)
    return stem + (file.suffix if file.suffix.lower() in SUFFIXES else ".csv")
