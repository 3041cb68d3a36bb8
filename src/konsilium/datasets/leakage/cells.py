"""A table as the leakage check sees it: its ids, patients, texts and other cells, each in one spelling."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from konsilium.datasets import columns as names
from konsilium.datasets.leakage.shingles import normalise
from konsilium.datasets.leakage.texts import SHORTEST
from konsilium.tables.header import UNNAMED, fold_name
from konsilium.tables.spellings import BLANK_WORDS
from konsilium.tables.table import Table

_BOOKKEEPING = ("split", "fold", "index", "row", "№", "№ п/п", "выборка")
_LABELS = ("diagnosis", "diagnoses", "label", "truth", "диагноз", *names.SITE, *names.REGION)
_PROSE_CHARACTERS = 40
_SIGNIFICANT_DIGITS = 6  # what survives a 32-bit float


@dataclass(frozen=True)
class Roles:
    """What the user says about the columns. Each name counts in every table that has it."""

    id: str | None = None
    patient: str | None = None
    text: Sequence[str] = ()
    ignore: Sequence[str] = ()

    @property
    def named(self) -> list[str]:
        return [name for name in (self.id, self.patient, *self.text, *self.ignore) if name]


@dataclass(frozen=True, eq=False)
class Cells:
    table: Table
    roles: Roles

    @cached_property
    def labels(self) -> pl.Series:
        """What to call each case: its id, or else its patient, or else its row."""
        columns = [self.table.find(*filter(None, [self.roles.id, *names.ID])), self._patient_column]
        rows = pl.Series(self.table.rows).cast(pl.String)
        return pl.select(pl.coalesce(*(self.table.text(column) for column in columns if column), rows)).to_series()

    @cached_property
    def ids(self) -> pl.Series | None:
        return self._keys(self._id_column)

    @cached_property
    def patients(self) -> pl.Series | None:
        return self._keys(self._patient_column)

    @cached_property
    def content(self) -> dict[str, str]:
        """The columns that describe the case, by their folded names."""
        left_out = {self._id_column, self._patient_column, *self._ignored, *map(self.table.find, _BOOKKEEPING)}
        unnamed = (UNNAMED.partition("{")[0], "Unnamed: ")
        kept = (column for column in self.table.columns if column not in left_out and not column.startswith(unnamed))
        return {fold_name(column): column for column in kept}

    @cached_property
    def prose(self) -> dict[str, pl.Series]:
        """The normalised columns of free text."""
        columns = self.content.values()
        return {column: normalise(self.table.text(column)) for column in columns if self._is_prose(column)}

    @cached_property
    def texts(self) -> pl.DataFrame:
        """Each `text` long enough to be recognised, with its `row`; several in a row also count as one joined text."""
        parts = list(self.prose.values()) or [pl.Series([], dtype=pl.String)]
        if len(parts) > 1:
            parts.append(pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series())
        texts = pl.concat(pl.DataFrame({"text": part}).with_row_index("row") for part in parts)
        return texts.filter(pl.col("text").str.len_chars() >= SHORTEST)

    @cached_property
    def distinct_texts(self) -> pl.DataFrame:
        """Each `text` once, with its first `row`, that row's `owner` and the number of its `holders`."""
        rows = pl.Series(np.arange(len(self.table)))
        keys = self.patients if self.patients is not None else self.ids
        owners = rows if keys is None else (keys.rank("dense").cast(pl.Int64) + len(rows)).fill_null(rows)
        texts = self.texts.with_columns(owner=owners[self.texts["row"]])
        groups = texts.group_by("text", maintain_order=True)
        return groups.agg(pl.col("row", "owner").first(), holders=pl.col("owner").n_unique())

    def spelled(self, name: str) -> pl.Series:
        """A column of `content` as text that is the same for 1,50 and 1.5, да and true, 31.12.2025 and 2025-12-31."""
        column = self.content[name]
        text = self.prose[column] if column in self.prose else self.table.text(column)
        if column in self.prose or not text.count():
            return text
        numbers = self.table.numbers(column, strict=False)
        if re.search(r"\b(?:date|дата)\b", name):  # a spreadsheet may give its own number for a day
            numbers = numbers.set(numbers.is_between(10_000, 80_000).fill_null(False), None)
        if numbers.null_count() > text.null_count():
            numbers = numbers.fill_null(self.table.booleans(column, strict=False).cast(pl.Float64))
        cells = (numbers.round_sig_figs(_SIGNIFICANT_DIGITS) + 0.0).cast(pl.String)
        if cells.null_count() == text.null_count():
            return cells
        if text.str.contains(r"^\d{1,4}[-./ ]\w+[-./ ]\d{2}|^\d{5}$").any():
            cells = cells.fill_null(self.table.dates(column, strict=False).dt.to_string("%FT%T"))
        words = text.str.to_lowercase().replace(dict.fromkeys(BLANK_WORDS))
        return cells.fill_null(words.str.replace_all("ё", "е").str.replace_all(r"\s+", " "))

    @cached_property
    def _ignored(self) -> set[str | None]:
        return {self.table.find(name) for name in self.roles.ignore}

    @cached_property
    def _id_column(self) -> str | None:
        return self.table.find(*filter(None, [self.roles.id, *names.ID]))

    @cached_property
    def _patient_column(self) -> str | None:
        return self.table.find(*filter(None, [self.roles.patient, *names.PATIENT]))

    def _keys(self, column: str | None) -> pl.Series | None:
        """Without letter case, or the leading zeros that a spreadsheet drops."""
        if column is None or column in self._ignored:
            return None
        keys = self.table.text(column).str.to_lowercase().replace(dict.fromkeys(BLANK_WORDS))
        return keys.str.replace(r"^0*(\d+)(?:[.,]0+)?$", "$1") if keys.count() else None

    def _is_prose(self, column: str) -> bool:
        if column in map(self.table.find, self.roles.text):
            return True
        if self.table.frame[column].dtype.is_numeric() or fold_name(column) in map(fold_name, _LABELS):
            return False
        if fold_name(column) in map(fold_name, names.TEXT):
            return True
        sample = self.table.text(column).drop_nulls()
        sample = sample.gather_every(1 + len(sample) // 2000).unique()
        is_long = (sample.str.len_chars() >= _PROSE_CHARACTERS) & sample.str.contains(r"\p{L}\S* \S+ ")
        return 4 * int(is_long.sum()) >= len(sample) > 0
