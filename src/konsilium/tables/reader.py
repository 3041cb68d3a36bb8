"""The one way in for every table."""

import functools
import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
import polars as pl

from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.provenance import file_sha256
from konsilium.tables.decoding import not_text, open_text
from konsilium.tables.delimited import read_delimited
from konsilium.tables.header import UNNAMED
from konsilium.tables.json_lines import read_json_lines
from konsilium.tables.native import column_of
from konsilium.tables.piece import Piece, row_numbers
from konsilium.tables.table import Table


class PandasFrame(Protocol):
    @property
    def index(self) -> Any: ...
    def reset_index(self) -> Any: ...


TableSource: TypeAlias = str | Path | pl.DataFrame | PandasFrame | Table

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_WHOLE_FILE_BYTES = 4 * 2**30
_PARQUET_PIECE_ROWS = 20_000


def read_table(
    source: TableSource,
    columns: Sequence[str] = (),
    sheet: str | None = None,
    *,
    tolerant: bool = False,
    shrink: Callable[[Table], Table] = lambda piece: piece,
) -> Table:
    """Read a whole table. `columns` are names to know its header by; `book.xlsx#Sheet` names a sheet.

    A row that cannot be read stops the reading, unless `tolerant` keeps it with its reason in `Table.faults`.
    `shrink` may drop or convert columns of each piece as it is read, so that a long file takes less memory.
    """
    if isinstance(source, Table):
        return source
    name, digest, pieces = _open(source, columns, sheet, whole=True)
    tables = [shrink(_table(name, digest, piece, tolerant)) for piece in pieces]
    frame = _stacked(tables)
    rows = np.concatenate([table.rows for table in tables])
    faults = {number: fault for table in tables for number, fault in table.faults.items()}
    return Table(name, frame, rows, digest, faults, tables[0].decimal_comma)


def iter_tables(
    source: TableSource, columns: Sequence[str] = (), sheet: str | None = None, *, tolerant: bool = False
) -> Iterator[Table]:
    """Read a table of any length in pieces of a few megabytes. There is at least one piece."""
    if isinstance(source, Table):
        yield source
        return
    name, digest, pieces = _open(source, columns, sheet, whole=False)
    seen: dict[str, None] = {}
    for piece in pieces:
        table = _table(name, digest, piece, tolerant)
        # JSON Lines may leave a key out for a whole piece.
        absent = [pl.Series(column, [None] * len(table), pl.String) for column in seen if column not in table.frame]
        seen |= dict.fromkeys(table.columns)
        yield Table(name, table.frame.hstack(absent), table.rows, digest, table.faults, table.decimal_comma)


def _open(
    source: str | Path | pl.DataFrame | PandasFrame, columns: Sequence[str], sheet: str | None, whole: bool
) -> tuple[str, Callable[[], str], Iterator[Piece]]:
    if not isinstance(source, str | Path):
        frame = source if isinstance(source, pl.DataFrame) else _from_pandas(source)
        digest = functools.cache(lambda: hashlib.sha256(frame.write_ndjson().encode()).hexdigest())
        return Phrase("data frame", "таблица"), digest, iter([Piece(frame, row_numbers(1, frame.height))])
    path = Path(source)
    book, _, named_sheet = path.name.partition("#")
    if named_sheet and book.lower().endswith(WORKBOOK_SUFFIXES):
        path, sheet = path.with_name(book), named_sheet
    if not path.is_file():
        neighbours = [other.name for other in path.parent.glob("*" + path.suffix)] if path.suffix else []
        advice = suggest(path.name, neighbours) if neighbours else ""
        raise InputError(Phrase("{}: no such file. {}", "{}: такого файла нет. {}").format(path, advice))
    if whole and path.stat().st_size > MAX_WHOLE_FILE_BYTES:
        too_large = Phrase(
            "{}: larger than 4 GB. Keep only the columns that the job needs.",
            "{}: файл больше 4 ГБ. Оставьте только нужные столбцы.",
        )
        raise InputError(too_large.format(path.name))
    return path.name, functools.cache(lambda: file_sha256(path)), _pieces(path, columns, sheet, whole)


def _pieces(path: Path, columns: Sequence[str], sheet: str | None, whole: bool) -> Iterator[Piece]:
    """The first bytes decide the format, since files are often misnamed."""
    with path.open("rb") as file:
        signature = file.read(4)
    if signature in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        from konsilium.tables.workbook import read_workbook

        yield read_workbook(path, sheet, columns)
    elif signature == b"PAR1":
        yield from _parquet_pieces(path, whole)
    else:
        try:
            with open_text(path) as text:
                is_json = text.read(4096).lstrip().removeprefix("[").lstrip().startswith("{")
                text.seek(0)
                if is_json or path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
                    yield from read_json_lines(text, path.name)
                else:
                    yield from read_delimited(text, path.name, columns)
        except UnicodeError as error:
            raise not_text(path.name) from error


def _parquet_pieces(path: Path, whole: bool) -> Iterator[Piece]:
    try:
        scan = pl.scan_parquet(path.resolve(), glob=False)
        height = max(1, scan.select(pl.len()).collect().item())
        step = height if whole else _PARQUET_PIECE_ROWS
        for start in range(0, height, step):
            frame = scan.slice(start, step).collect()
            yield Piece(frame, row_numbers(start + 1, frame.height))
    except pl.exceptions.PolarsError as error:
        damaged = Phrase("{}: the Parquet file is damaged ({}).", "{}: файл Parquet повреждён ({}).")
        raise InputError(damaged.format(path.name, error)) from error


def _from_pandas(frame: Any) -> pl.DataFrame:
    """Column by column, because polars' own conversion needs pyarrow and refuses mixed columns."""
    if any(frame.index.names):
        frame = frame.reset_index()
    return pl.DataFrame(
        pl.Series(str(name), cells.to_numpy(), nan_to_null=True)
        if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf"
        else column_of(str(name), cells.astype(object).where(cells.notna(), None).tolist())
        for name, cells in frame.items()
    )


def _table(name: str, digest: Callable[[], str], piece: Piece, tolerant: bool) -> Table:
    """The piece with blank cells as null, and without empty rows, empty unnamed columns and repeated headers."""
    text = pl.selectors.string()
    frame = piece.frame
    if not piece.blanks_are_null:
        frame = frame.with_columns(pl.when(text.str.strip_chars() != "").then(text).name.keep())
    table = Table(name, frame, piece.rows, digest, piece.faults, piece.decimal_comma)
    if piece.faults and not tolerant:
        number = min(piece.faults)
        raise table.error(int(np.searchsorted(piece.rows, number)), piece.faults[number])
    if frame.is_empty():
        return table
    unnamed = UNNAMED.partition("{")[0]
    named = [cells for cells in frame if not cells.name.startswith(unnamed) or cells.count()]
    keep = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series().to_numpy(writable=True)
    if len(named) > 1 and all(cells.dtype == pl.String for cells in named) and (named[0] == named[0].name).any():
        keep &= ~np.all([cells.eq_missing(cells.name).to_numpy() for cells in named], axis=0)
    keep |= np.isin(piece.rows, list(piece.faults))
    table = Table(name, pl.DataFrame(named) if named else frame, piece.rows, digest, piece.faults, piece.decimal_comma)
    return table if keep.all() else table.filter(keep)


def _stacked(tables: list[Table]) -> pl.DataFrame:
    """One frame of all the pieces; a column whose type varies between them becomes text."""
    types: dict[str, set[pl.DataType]] = {}
    for table in tables:
        for column, dtype in table.frame.schema.items():
            types.setdefault(column, set()).add(dtype)
    frames = [
        table.frame.with_columns(table.raw_text(column) for column in table.columns if len(types[column]) > 1)
        for table in tables
        if len(table)
    ]
    return pl.concat(frames, how="diagonal") if frames else tables[0].frame
