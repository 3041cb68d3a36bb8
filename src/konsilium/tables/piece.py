"""What each file format hands to the reader."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.language import Phrase
from konsilium.tables.header import Row

PIECE_CHARACTERS = 2**22
MAX_ROW_CHARACTERS = 50_000_000
SPARSE_CELLS = 3_000_000
"""Rows times columns that a file may span, however few of its cells are filled."""
ROW_TOO_LONG = Phrase("the row is longer than 50 million characters", "строка длиннее 50 миллионов знаков")


@dataclass(frozen=True)
class Piece:
    """Consecutive rows of a file."""

    frame: pl.DataFrame
    rows: NDArray[np.int64]
    faults: dict[int, str] = field(default_factory=dict)
    """Why a row could not be read, by its number in the file."""
    decimal_comma: bool = False
    blanks_are_null: bool = False
    """No cell is empty text, or white space alone."""


def row_numbers(first: int, count: int) -> NDArray[np.int64]:
    return np.arange(first, first + count, dtype=np.int64)


def text_frame(rows: Sequence[Row], names: list[str]) -> pl.DataFrame:
    """A frame of rows that all have one cell per name."""
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return pl.DataFrame([pl.Series(name, cells, pl.String) for name, cells in zip(names, columns, strict=True)])
