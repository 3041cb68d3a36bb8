"""Python values as table cells."""

import json
from collections.abc import Sequence
from datetime import date, datetime

import polars as pl

_EXACT_INTEGERS = 2**53


def cell_text(value: object) -> str | None:
    """A value as a person would read it in a spreadsheet, with no digit lost."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < _EXACT_INTEGERS else repr(value)
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return value.isoformat() if isinstance(value, date) else str(value)


def column_of(name: str, values: Sequence[object]) -> pl.Series:
    """A typed column when the values are of one simple kind, and otherwise text."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {str}:
        return pl.Series(name, values, pl.String)
    if kinds in ({bool}, {float}, {date}, {datetime}):
        return pl.Series(name, values)
    if kinds <= {int, float} and all(abs(value) < _EXACT_INTEGERS for value in values if isinstance(value, int)):
        return pl.Series(name, values, pl.Int64 if kinds == {int} else pl.Float64, strict=False)
    return pl.Series(name, [cell_text(value) for value in values], pl.String)
