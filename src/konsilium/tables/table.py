"""A table that knows where each row came from, and converts its columns on demand."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.tables import spellings
from konsilium.tables.header import fold_name
from konsilium.tables.native import cell_text

_INVISIBLE = "\u200b\ufeff"
_NOT_A_NUMBER = Phrase(
    "«{}» is not a finite number. Correct it or leave the cell blank",
    "«{}» — не конечное число. Исправьте значение или оставьте ячейку пустой",
)
_AMBIGUOUS_NUMBER = Phrase(
    "the comma in «{}» could be decimal or a thousands mark. Use a decimal point, and no thousands marks",
    "запятая в «{}» может отделять дробную часть или тысячи. Пишите дробную часть через точку, а тысячи слитно",
)
_BARE_PERCENT = Phrase(
    "«{}» has no percent sign, though other cells do. Write the whole column one way",
    "у «{}» нет знака процента, а в других ячейках он есть. Запишите весь столбец одинаково",
)
_NOT_A_DATE = Phrase(
    "«{}» is not a date. Write it as 2025-12-31 or 31.12.2025",
    "«{}» — не дата. Запишите её как 31.12.2025 или 2025-12-31",
)
_AMBIGUOUS_DATE = Phrase(
    "«{}» could begin with the day or with the month. Write dates as 2025-12-31 or 31.12.2025",
    "в «{}» первым может быть и день, и месяц. Запишите даты как 31.12.2025 или 2025-12-31",
)
_NOT_YES_OR_NO = Phrase(
    "«{}» is neither yes nor no. Use 0/1, true/false, yes/no or да/нет",
    "«{}» — ни «да», ни «нет». Пишите 0/1, да/нет, yes/no или true/false",
)
_NOT_JSON = Phrase("«{}» is not valid JSON", "«{}» — ошибка в JSON")


@dataclass(frozen=True, eq=False)
class Table:
    """Methods that take a column accept its name in any letter case. With `strict=False` a bad cell gives null."""

    name: str
    frame: pl.DataFrame
    rows: NDArray[np.int64]
    """The number of each row as the user sees it in the file."""
    digest: Callable[[], str] = field(repr=False)
    faults: Mapping[int, str] = field(default_factory=dict)
    """Why a row could not be read, by its number in the file. Only a tolerant read leaves any."""
    decimal_comma: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def sha256(self) -> str:
        return self.digest()

    @property
    def columns(self) -> list[str]:
        return self.frame.columns

    def find(self, *names: str) -> str | None:
        """The column that has the first of these names, if any."""
        for name in names:
            if name in self.frame:
                return name
            alike = [column for column in self.columns if fold_name(column) == fold_name(name)]
            if len(alike) > 1:
                message = Phrase(
                    "{}: «{}» could be any of the columns {}. Rename all but one.",
                    "{}: «{}» может означать любой из столбцов {}. Переименуйте лишние.",
                )
                raise InputError(message.format(self.name, name, ", ".join(alike)))
            if alike:
                return alike[0]
        return None

    def column(self, name: str, *other_names: str) -> str:
        if (found := self.find(name, *other_names)) is None:
            self.require_rows()  # an empty file lacks every column
            message = Phrase("{}: no column «{}». {}", "{}: нет столбца «{}». {}")
            raise InputError(message.format(self.name, name, suggest(name, self.columns)))
        return found

    def require_rows(self) -> Self:
        if not len(self):
            raise InputError(Phrase("{}: there are no rows.", "{}: в таблице нет строк.").format(self.name))
        return self

    def filter(self, mask: pl.Series | NDArray[np.bool_]) -> Self:
        keep = pl.Series(mask).fill_null(False)
        return replace(self, frame=self.frame.filter(keep), rows=self.rows[keep.to_numpy()])

    def raw_text(self, column: str) -> pl.Series:
        cells = self.frame[self.column(column)]
        if cells.dtype.is_float():
            return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Duration, pl.Datetime, pl.Binary):
            return pl.Series(cells.name, [cell_text(value) for value in cells.to_list()], pl.String)
        return cells.cast(pl.String)

    def text(self, column: str) -> pl.Series:
        cells = self.raw_text(column).str.strip_chars()
        if cells.str.contains_any(list(_INVISIBLE)).any():
            return cells.str.strip_chars(_INVISIBLE + " ").replace("", None)
        return cells

    def numbers(self, column: str, *, strict: bool = True) -> pl.Series:
        """NA, NaN and a dash are blanks. A percent is a hundredth: 12% is 0.12."""
        cells = self.frame[self.column(column)]
        if cells.dtype == pl.String and (plain := cells.cast(pl.Float64, strict=False)).count() == cells.count():
            cells = plain
        if cells.dtype.is_numeric() and cells.dtype != pl.Float32:
            values = cells.cast(pl.Float64).fill_nan(None)
            unread = values.is_infinite()
        else:
            # Through text, a 32-bit 0.7 stays 0.7 and does not fall below a threshold of 0.7.
            text = self.text(column)
            values = spellings.parse_numbers(text).fill_nan(None)
            ambiguous = spellings.ambiguous_commas(text, self.decimal_comma)
            values = self._checked(values, ambiguous, _AMBIGUOUS_NUMBER, strict)
            if strict:
                self._checked(values, spellings.bare_percents(text, values), _BARE_PERCENT, strict)
            unread = values.is_infinite().fill_null(False) | _unread(text, values)
        return self._checked(values, unread, _NOT_A_NUMBER, strict)

    def booleans(self, column: str, *, strict: bool = True) -> pl.Series:
        cells = self.raw_text(column)
        distinct = cells.unique().drop_nulls()
        meanings = spellings.parse_booleans(distinct.str.strip_chars())
        if not meanings.null_count():
            return cells.is_in(distinct.filter(meanings).to_list())
        text = self.text(column)
        values = spellings.parse_booleans(text)
        return self._checked(values, _unread(text, values), _NOT_YES_OR_NO, strict)

    def dates(self, column: str, *, strict: bool = True) -> pl.Series:
        """Local dates and times. A column such as 01/02/2024 is read only if some cell shows which part is the day."""
        cells = self.frame[self.column(column)]
        if cells.dtype in (pl.Date, pl.Datetime):
            return (cells if cells.dtype == pl.Date else cells.dt.replace_time_zone(None)).cast(pl.Datetime("us"))
        text = self.text(column)
        distinct = text.drop_nulls().unique()

        def read(month_first: bool) -> pl.Series:
            parsed: list[datetime | None] = [spellings.parse_date(cell, month_first) for cell in distinct]
            return text.replace_strict(distinct, pl.Series(parsed, dtype=pl.Datetime("us")), default=None)

        values = read(month_first=False).cast(pl.Datetime("us"))
        if distinct.str.contains(r"^\d{1,2}[-/ ]\d").any():
            other = read(month_first=True)
            shows_day, shows_month = (a.is_not_null() & b.is_null() for a, b in [(values, other), (other, values)])
            if shows_day.any() == shows_month.any():
                values = self._checked(values.fill_null(other), values != other, _AMBIGUOUS_DATE, strict)
            elif shows_month.any():
                values = other
        return self._checked(values, _unread(text, values), _NOT_A_DATE, strict)

    def json(self, column: str) -> list[Any]:
        """The nested values of a column, whether they were stored as such or as JSON in a cell."""
        values = []
        for index, cell in enumerate(self.text(column)):
            try:
                values.append(None if cell is None else json.loads(cell))
            except (ValueError, RecursionError) as error:
                raise self.error(index, _NOT_JSON.format(_shortened(cell)), column) from error
        return values

    def lists(self, column: str) -> list[list[str]]:
        """The items of a list in each cell, as JSON or Python writes it; any other text is one item."""
        return [[] if cell is None else spellings.parse_list(cell) for cell in self.text(column)]

    def error(self, index: int, problem: str, column: str | None = None) -> InputError:
        place = Phrase("{}, row {}", "{}, строка {}").format(self.name, int(self.rows[index]))
        if column is not None:
            place = Phrase("{}, column «{}»", "{}, столбец «{}»").format(place, self.find(column) or column)
        return InputError(Phrase("{}: {}{}", "{}: {}{}").format(place, problem, "" if problem[-1:] in ".?" else "."))

    def name_rows(self, indices: Iterable[int], most: int = 10) -> Phrase:
        numbers = self.rows[np.fromiter(indices, np.int64)]
        listed = ", ".join(map(str, numbers[:most]))
        if len(numbers) <= most:
            return Phrase(listed, listed)
        return Phrase("{} and {:,} more", "{} и ещё {:,}").format(listed, len(numbers) - most)

    def _checked(self, values: pl.Series, bad: pl.Series, problem: Phrase, strict: bool) -> pl.Series:
        if not bad.any():
            return values
        indices = bad.arg_true()
        if not strict:
            return values.clone().scatter(indices, None)
        message = problem.format(_shortened(self.text(values.name)[indices[0]]))
        if len(indices) > 1:
            message = Phrase("{}. Also rows {}", "{}. То же в строках {}").format(message, self.name_rows(indices[1:]))
        raise self.error(indices[0], message, values.name)


def _unread(text: pl.Series, values: pl.Series) -> pl.Series:
    """The cells that hold something and gave no value."""
    unread = text.is_not_null() & values.is_null()
    return unread & ~text.str.to_lowercase().is_in(spellings.BLANK_WORDS) if unread.any() else unread


def _shortened(cell: str) -> str:
    return cell if len(cell) <= 40 else cell[:39] + "…"
