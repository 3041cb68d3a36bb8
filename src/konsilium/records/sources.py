"""Files, folders, uploads and data frames, and which format each is in."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from konsilium.errors import InputError
from konsilium.language import Phrase, translate
from konsilium.records.formats.cda import read_cda
from konsilium.records.formats.fhir import read_bundle
from konsilium.records.formats.fhir_bundle import MAX_BUNDLE_BYTES, parse_bundle
from konsilium.records.identifiers.fields import kind_in, kind_in_id
from konsilium.records.identifiers.search import mask_identifiers
from konsilium.records.record import MAX_RECORD_BYTES, Format, Record, Rejection, admit

if TYPE_CHECKING:
    from konsilium.tables.reader import TableSource

_SUFFIXES = frozenset({".xml", ".json", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".jsonl", ".ndjson"})
_SNIFFED_BYTES = 4096
_LIMITS = {"cda": MAX_RECORD_BYTES, "fhir": MAX_BUNDLE_BYTES}


class Upload(NamedTuple):
    """A file that came over the network. Its name is only for messages."""

    name: str
    content: bytes


RecordSource: TypeAlias = "TableSource | Upload"


def expand(sources: "RecordSource | Sequence[RecordSource]", skipped: Counter[str]) -> list["RecordSource"]:
    """The sources with each folder's files in its place. Files of other kinds are counted in `skipped`."""
    listed: Sequence[Any] = (
        sources if isinstance(sources, list | tuple) and not isinstance(sources, Upload) else [sources]
    )
    expanded: list[RecordSource] = []
    for source in listed:
        path = Path(source) if isinstance(source, str | Path) else None
        if path is None:
            expanded.append(source)
        elif path.is_dir():
            files = sorted(file for file in path.rglob("*") if file.is_file() and not file.name.startswith((".", "~$")))
            known = [file for file in files if file.suffix.lower() in _SUFFIXES]
            if not known:
                raise InputError(Phrase("{}: no records in this folder.", "{}: в папке нет записей.").format(path))
            skipped.update("other files" for _ in range(len(files) - len(known)))
            expanded += known
        elif path.exists() or path.with_name(path.name.partition("#")[0]).is_file():
            expanded.append(path)
        else:
            raise InputError(Phrase("{}: no such file or folder.", "{}: нет такого файла или папки.").format(path))
    return expanded


def format_of(source: "RecordSource") -> Format:
    """By the first characters, since files are often misnamed."""
    if isinstance(source, Upload):
        name, head = source.name, source.content[:_SNIFFED_BYTES]
    elif isinstance(source, Path) and source.is_file():
        with source.open("rb") as file:
            name, head = source.name, file.read(_SNIFFED_BYTES)
    else:
        return "table"
    head = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    suffix = Path(name).suffix.lower()
    if head.startswith(b"<") or suffix == ".xml":
        return "cda"
    is_fhir = b'"resourceType"' in head or (suffix == ".json" and b'"patient"' not in head)
    return "fhir" if head.startswith(b"{") and is_fhir else "table"


def read_document(source: Path | Upload, form: Format) -> bytes:
    size = len(source.content) if isinstance(source, Upload) else source.stat().st_size
    if size > _LIMITS[form]:
        too_large = Phrase("larger than {} MB; split it", "больше {} МБ; разделите файл")
        raise InputError(too_large.format(_LIMITS[form] // 2**20))
    return source.content if isinstance(source, Upload) else source.read_bytes()


def safe_name(name: str, number: int) -> str:
    """A file's name for messages, unless it gives the patient away."""
    stem = Path(name).stem
    if kind_in_id(stem, of_person=True) or kind_in(re.sub("[_-]+", " ", stem).title()) or not name.isprintable():
        return Phrase("file no. {}", "файл № {}").format(number)
    return name


def read_source(
    source: "RecordSource", number: int, supplier: str | None, skipped: Counter[str]
) -> Iterator[Record | Rejection]:
    """A document or an upload that cannot be read is rejected; any other such table is an error."""
    form = format_of(source)
    name = safe_name(source.name, number) if isinstance(source, Path | Upload) else None
    if form == "table" and not isinstance(source, Upload):
        yield from _read_table(source, supplier, name)
        return
    assert isinstance(source, Path | Upload) and name
    try:
        if form == "table":
            yield from _read_table(source, supplier, name)
        elif form == "cda":
            yield admit(read_cda(read_document(source, form), supplier), (name, None))
        else:
            yield from read_bundle(parse_bundle(read_document(source, form)), supplier, name, skipped)
    except InputError as error:
        # A reason is stored, and may quote the file.
        reason = Phrase(mask_identifiers(str(error.message)), mask_identifiers(translate(error.message, "ru")))
        yield Rejection(None, reason, "unreadable", name, supplier or "")


def _read_table(source: "RecordSource", supplier: str | None, name: str | None) -> Iterator[Record | Rejection]:
    from konsilium.records.formats.table import read_rows

    if not isinstance(source, Upload):
        yield from read_rows(source, supplier, name)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(source.content)
        yield from read_rows(path, supplier, name)
