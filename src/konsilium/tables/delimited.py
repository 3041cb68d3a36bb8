"""CSV and TSV."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

import numpy as np
import polars as pl

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.tables.header import ESCAPED_FORMULA, SAMPLE_ROWS, Header, Row, find_header, no_header
from konsilium.tables.piece import MAX_ROW_CHARACTERS, PIECE_CHARACTERS, ROW_TOO_LONG, Piece, row_numbers, text_frame

SEPARATORS = "\t;,|"
_SPACES = " \t\v\f"
_DIGITS = re.compile(r"\d+")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_EXTRA_CELLS = Phrase(
    "{} cells under a header of {}. Put a value that contains «{}» in double quotes",
    "ячеек {}, а столбцов в заголовке {}. Значение со знаком «{}» заключите в двойные кавычки",
)
_OPEN_QUOTE = Phrase(
    "{}, row {}: a double quote is not closed where the cell ends. Close it, and double each quote inside the cell.",
    "{}, строка {}: двойная кавычка не закрыта в конце ячейки. Закройте её, а кавычки внутри ячейки удвойте.",
)

csv.field_size_limit(MAX_ROW_CHARACTERS)


def read_delimited(file: TextIO, name: str, expected: Sequence[str]) -> Iterator[Piece]:
    separator, header = _layout(file.read(PIECE_CHARACTERS // 4), name, expected)
    names = header.names(name)
    file.seek(0)
    header_cells = next(itertools.islice(csv.reader(file, delimiter=separator), header.index, None), [])
    # A space after the separator is padding only where the header has it too; otherwise it belongs to the text.
    dialect = csv.reader(
        (), delimiter=separator, skipinitialspace=any(cell[:1] == " " for cell in header_cells)
    ).dialect
    first_row = header.index + 2
    while True:
        block = file.read(PIECE_CHARACTERS) + (last_line := file.readline(MAX_ROW_CHARACTERS))
        if len(block) - block.rfind("\n", 0, -1) > MAX_ROW_CHARACTERS:
            raise InputError(Phrase("{}: {}.", "{}: {}.").format(name, ROW_TOO_LONG))
        faults: dict[int, str] = {}
        frame = _plain_block(block, separator, names)
        unspaced = frame is not None and block.isascii() and not any(s in block for s in _SPACES if s != separator)
        if frame is None:
            frame = text_frame(_rows(block, file, dialect, len(names), first_row, name, faults), names)
        if "'" in block:
            frame = frame.select(pl.all().str.replace(ESCAPED_FORMULA, "$1"))
        yield Piece(frame, row_numbers(first_row, frame.height), faults, separator == ";", unspaced)
        first_row += frame.height
        if not last_line:
            return


def _layout(sample: str, name: str, expected: Sequence[str]) -> tuple[str, Header]:
    """The separator under which the header is most familiar and the rows fit it best."""
    candidates = []
    for separator in SEPARATORS:
        reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
        rows = list(itertools.islice(reader, SAMPLE_ROWS))
        if header := find_header(rows, expected):
            body = [row for row in rows[header.index :] if any(row)]
            fit = sum(len(row) == len(header.cells) for row in body) / len(body)
            splits = len(header.cells) > 1 and (fit > 0.5 or not header.index)
            candidates.append(((header.expected_found, splits, fit, len(header.cells)), separator, header))
    if not candidates:
        raise no_header(name)
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _plain_block(block: str, separator: str, names: list[str]) -> pl.DataFrame | None:
    """Parse a regular block with polars. Quotes are left to `csv`, which reads stray ones as Excel does."""
    if '"' in block or not block or block.isspace():
        return None
    try:
        frame = pl.read_csv(data := block.encode(), has_header=False, separator=separator, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    lines = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))) + (not block.endswith("\n"))
    if frame.shape != (lines, len(names)) or ("\r" in block and _LONE_RETURN.search(block)):
        return None
    frame.columns = names
    return frame


def _rows(
    block: str, rest: TextIO, dialect: Any, width: int, first_row: int, name: str, faults: dict[int, str]
) -> list[Row]:
    """The rows that begin in the block; the last may run on into the rest of the file."""
    lines = io.StringIO(block, newline="").readlines()
    own_lines = len(lines)

    def further_lines() -> Iterator[str]:
        for line in itertools.chain(rest, [""]):
            lines.append(line)
            yield line

    source = itertools.chain(lines[:], further_lines())
    reader = csv.reader(source, dialect)
    rows: list[Row] = []
    while (start := reader.line_num) < own_lines:
        number = first_row + len(rows)
        try:
            row = next(reader)
            if reader.line_num > start + 1:
                _check_quoting(lines[start : reader.line_num], dialect, width)
        except csv.Error as error:
            raise InputError(_OPEN_QUOTE.format(name, number)) from error
        if len(row) != width:
            if any(cell.strip() for cell in row[width:]):
                faults[number] = _EXTRA_CELLS.format(len(row), width, dialect.delimiter.replace("\t", "Tab"))
            row = row[:width] + [""] * (width - len(row))
        rows.append(row)
    return rows


def _check_quoting(lines: list[str], dialect: Any, width: int) -> None:
    """A stray quote swallows the rows below it, so a row of several lines must be well formed and unlike many rows."""
    next(csv.reader(lines, dialect, strict=True))
    starts = {_DIGITS.sub("0", line.partition(dialect.delimiter)[0]) for line in lines}
    if len(starts) == 1 and all(line.count(dialect.delimiter) == width - 1 > 0 for line in lines):
        raise csv.Error
