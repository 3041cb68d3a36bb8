"""XLSX, and the older XLS and ODS."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.tables.header import SAMPLE_ROWS, find_header, no_header
from konsilium.tables.native import cell_text
from konsilium.tables.piece import Piece, row_numbers, text_frame

MAX_UNPACKED_BYTES = 2**30


def read_workbook(path: Path, sheet: str | None, expected: Sequence[str]) -> Piece:
    """The named sheet, or the only one that holds the expected columns."""
    sheets = _sheets(path, sheet)
    headers = {name: header for name, rows in sheets.items() if (header := find_header(rows[:SAMPLE_ROWS], expected))}
    if not headers:
        raise no_header(path.name)
    most = max(header.expected_found for header in headers.values())
    chosen, *rivals = (name for name, header in headers.items() if header.expected_found == most)
    if rivals:
        raise InputError(
            Phrase(
                "{0}: the table could be on any of the sheets {1}. Name one, as in «{0}#{2}», or delete the others.",
                "{0}: таблица может быть на любом из листов {1}. Укажите один, например «{0}#{2}», или удалите прочие.",
            ).format(path.name, ", ".join([chosen, *rivals]), chosen)
        )
    header = headers[chosen]
    frame = text_frame(sheets[chosen][header.index + 1 :], header.names(path.name))
    return Piece(frame, row_numbers(header.index + 2, frame.height))


def _sheets(path: Path, only: str | None) -> dict[str, list[list[str | None]]]:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise InputError(
                        Phrase(
                            "{}: the workbook unpacks to more than 1 GB. Save the table as CSV or Parquet.",
                            "{}: в распакованном виде книга больше 1 ГБ. Сохраните таблицу как CSV или Parquet.",
                        ).format(path.name)
                    )
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if only is not None and only not in book.sheet_names:
                missing = Phrase("{}: no sheet «{}». {}", "{}: нет листа «{}». {}")
                raise InputError(missing.format(path.name, only, suggest(only, book.sheet_names)))
            merged = path.suffix.lower() != ".ods"  # calamine cannot list these for ODS
            return {
                name: _cells(book.get_sheet_by_name(name, load_merged_cells=merged))
                for name in ([only] if only else book.sheet_names)
            }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            Phrase(
                "{}: the workbook is damaged or has a password ({}). Save it again without one.",
                "{}: книга повреждена или защищена паролем ({}). Сохраните её заново без пароля.",
            ).format(path.name, error)
        ) from error


def _cells(sheet: CalamineSheet) -> list[list[str | None]]:
    rows = [[cell_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    # A cell merged downwards, such as a case beside its answers, belongs to each of its rows.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows
