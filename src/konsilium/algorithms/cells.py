"""An input's value from a cell of a plain row."""

import math

from konsilium.algorithms.inputs import Input, Reading
from konsilium.extraction.sources import SEXES
from konsilium.tables import spellings
from konsilium.tables.native import cell_text

_ANSWERS = dict.fromkeys(spellings.TRUE_WORDS, True) | dict.fromkeys(spellings.FALSE_WORDS, False)


def read_cell(declared: Input, cell: object) -> Reading:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return declared.missing()
    if isinstance(cell, bool if declared.type == "binary" else float) and declared.type != "category":
        return declared.check(cell)
    text = (cell_text(cell) or "").strip()
    folded = text.casefold()
    if text in declared.choices:
        return Reading(text)
    for choice in declared.choices:
        if choice.casefold() in (folded, SEXES.get(folded.rstrip("."))):
            return Reading(choice)
    if not text or folded in spellings.BLANK_WORDS:
        return declared.missing()
    return declared.check(_number(text) if declared.type == "number" else _ANSWERS.get(folded))


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        import polars as pl

        cells = pl.Series([text.encode(errors="replace").decode()])
        is_ambiguous = spellings.ambiguous_commas(cells, decimal_comma=False)[0]
        return None if is_ambiguous else spellings.parse_numbers(cells)[0]
