"""XLSX, and the older XLS and ODS."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, MergedCellsNotSupported

from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.tables.header import SAMPLE_ROWS, Header, find_header, no_header
from konsilium.tables.native import cell_text
from konsilium.tables.piece import SPARSE_CELLS, Piece, row_numbers, text_frame
from konsilium.tables.sheet_extents import Extent, sheet_extents

MAX_UNPACKED_BYTES = 2**30

_TOO_LARGE = Phrase(
    "{}: the workbook unpacks to more than 1 GB. Save the table as CSV or Parquet.",
    "{}: в распакованном виде книга больше 1 ГБ. Сохраните таблицу как CSV или Parquet.",
)
_STRAY_CELL = Phrase(
    "{}: the sheet «{}» has a cell far from its table, and so spans {:,} rows and {:,} columns. "
    "Find it with Ctrl+End and delete it, or copy the table to a new book.",
    "{}: на листе «{}» есть ячейка далеко от таблицы (занято строк: {:,}, столбцов: {:,}). "
    "Найдите её через Ctrl+End и удалите либо скопируйте таблицу в новую книгу.",
)
_DAMAGED = Phrase(
    "{}: the workbook is damaged or has a password ({}). Save it again without one.",
    "{}: книга повреждена или защищена паролем ({}). Сохраните её заново без пароля.",
)
_WHICH_SHEET = Phrase(
    "{0}: the table could be on any of the sheets {1}. Name one, as in «{0}#{2}», or delete the others.",
    "{0}: таблица может быть на любом из листов {1}. Укажите один, например «{0}#{2}», или удалите прочие.",
)


def read_workbook(path: Path, sheet: str | None, expected: Sequence[str]) -> Piece:
    """The named sheet, or the only one that holds the expected columns."""
    try:
        size = _checked_size(path, sheet)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            chosen, header = _choose(_sheets(book, path.name, sheet), path.name, expected)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(_DAMAGED.format(path.name, error)) from error
    _check_extent(Extent(chosen.name, chosen.total_height + 1, chosen.total_width + 1), size, path.name)
    frame = text_frame(_cells(chosen)[header.index + 1 :], header.names(path.name))
    return Piece(frame, row_numbers(header.index + 2, frame.height))


def _checked_size(path: Path, sheet: str | None) -> int:
    """XLS is no archive, and its sheets are too small to need a check before they are loaded."""
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        size = sum(part.file_size for part in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise InputError(_TOO_LARGE.format(path.name))
        try:
            extents = list(sheet_extents(archive, sheet))
        except (KeyError, ValueError, ParseError, zlib.error) as error:
            raise InputError(_DAMAGED.format(path.name, error)) from error
    for extent in extents:
        _check_extent(extent, size, path.name)
    return size


def _check_extent(extent: Extent, size: int, source: str) -> None:
    if extent.rows * extent.columns > max(SPARSE_CELLS, size):  # a filled cell takes several bytes
        raise InputError(_STRAY_CELL.format(source, *extent))


def _sheets(book: CalamineWorkbook, source: str, only: str | None) -> Iterator[CalamineSheet]:
    if only is not None and only not in book.sheet_names:
        missing = Phrase("{}: no sheet «{}». {}", "{}: нет листа «{}». {}")
        raise InputError(missing.format(source, only, suggest(only, book.sheet_names)))
    for name in [only] if only else book.sheet_names:
        try:
            yield book.get_sheet_by_name(name, load_merged_cells=True)
        except MergedCellsNotSupported:  # ODS
            yield book.get_sheet_by_name(name, load_merged_cells=False)


def _choose(sheets: Iterable[CalamineSheet], name: str, expected: Sequence[str]) -> tuple[CalamineSheet, Header]:
    headed = [(sheet, header) for sheet in sheets if (header := find_header(_cells(sheet, SAMPLE_ROWS), expected))]
    if not headed:
        raise no_header(name)
    most = max(header.expected_found for _, header in headed)
    best = [(sheet, header) for sheet, header in headed if header.expected_found == most]
    if len(best) > 1:
        titles = [sheet.name for sheet, _ in best]
        raise InputError(_WHICH_SHEET.format(name, ", ".join(titles), titles[0]))
    return best[0]


def _cells(sheet: CalamineSheet, height: int | None = None) -> list[list[str | None]]:
    rows = [[cell_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False, nrows=height)]
    # A cell merged downwards, such as a case beside its answers, belongs to each of its rows.
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            if left == right and top < len(rows) and left < len(rows[top]):
                for row in rows[top + 1 : bottom + 1]:
                    row[left] = rows[top][left]
    return rows
