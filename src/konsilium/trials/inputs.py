"""The cells of a table as the values that a system gets: numbers as numbers, however the file spelled them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import polars as pl

from konsilium.tables.spellings import BLANK_WORDS, parse_booleans, parse_numbers
from konsilium.tables.table import Table

_CODE = r"^(?:0\d+|\d{16,})$"
_DAY = r"\d{1,2}[./-]\d{1,2}[./-]\d{4}|\d{4}[./-]\d\d[./-]\d\d|\d{1,2}[ -]\p{L}{3,9}[ -]\d{4}(?: г\.)?"
_DATE = rf"^(?:{_DAY})(?:[ T]\d\d?:\d\d(?::\d\d)?)?$"
_LONGEST_SPELLING = 40


def input_values(table: Table, names: Sequence[str], as_text: Collection[str] = ()) -> dict[str, list[object]]:
    """By the names that the plan uses, whatever their letter case in the table."""
    return {name: table.text(name).to_list() if name in as_text else _values(table, name) for name in names}


def _values(table: Table, name: str) -> list[object]:
    cells = table.frame[table.column(name)]
    if cells.dtype.is_integer() or cells.dtype.is_nested() or cells.dtype == pl.Boolean:
        return cells.to_list()
    if cells.dtype.is_numeric():
        return _whole_if_all_are(table.numbers(name)).to_list()
    text = table.text(name)
    is_filled = text.is_not_null() & ~text.str.to_lowercase().is_in(BLANK_WORDS)
    filled = text.filter(is_filled)
    if filled.str.contains(_CODE).any():
        return text.to_list()
    if cells.dtype in (pl.Date, pl.Datetime) or (len(filled) and filled.str.contains(_DATE).all()):
        moments = table.dates(name)
        return moments.dt.to_string("%F" if (moments == moments.dt.truncate("1d")).all() else "%FT%T").to_list()
    if len(filled) and filled.str.contains(r"^[\[{]").all() and filled.str.contains(r"[\]}]$").all():
        return _nested(table, name)
    short = text.set(text.str.len_bytes().fill_null(0) > _LONGEST_SPELLING, None)
    is_number = parse_numbers(short).is_finite().fill_null(False)
    if 2 * is_number.sum() >= len(filled):
        # A stray word among numbers goes as it is: it is for the system to refuse (6.3.3).
        numbers = replace(table, frame=text.set(~is_number, None).to_frame()).numbers(cells.name)
        strays = text.set(is_number | ~is_filled, None)
        return [stray or number for stray, number in zip(strays, _whole_if_all_are(numbers), strict=True)]
    flags = parse_booleans(short)
    if flags.count() == len(filled) and (filled.str.len_chars() > 1).any():
        return flags.to_list()
    return text.to_list()


def _whole_if_all_are(numbers: pl.Series) -> pl.Series:
    return numbers.cast(pl.Int64) if ((numbers == numbers.round()) & (numbers.abs() < 2**53)).all() else numbers


def _nested(table: Table, name: str) -> list[object]:
    try:
        return table.json(name)
    except ValueError:  # text in brackets
        return table.text(name).to_list()
