"""Which cells of a table mean positive and which negative. A label that is neither is never guessed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.tables.spellings import BLANK_WORDS, YES_OR_NO
from konsilium.tables.table import Table

_MOST_LABELS = 1000


def label_key(text: str) -> str:
    """The same for spellings of one label: letter case aside, and 2.0 as 2."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", fold(text))


@dataclass(frozen=True)
class Labels:
    meanings: dict[str, bool]
    """Positive or negative, by `label_key`."""
    positive: str | None
    """The label that the user named, if any."""

    def read(self, cells: Sequence[str]) -> dict[str, bool]:
        """The meaning of each cell that has one: by the reference's labels, or else as a yes or no."""
        keys = {cell: label_key(cell) for cell in cells}
        options = [
            {cell: known[key] for cell, key in keys.items() if key in known} for known in (self.meanings, YES_OR_NO)
        ]
        return max(options, key=len)


def distinct_cells(table: Table, column: str) -> tuple[list[str], NDArray[np.int64]]:
    """The distinct texts of a column, "" for a blank, and for each row the index of its own."""
    cells = table.frame[column]
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Null):
        cells = table.text(column)
    distinct = cells.unique(maintain_order=True)
    if cells.dtype == pl.String and not cells.has_nulls():
        codes = cells.cast(pl.Enum(distinct)).to_physical()  # several times faster, and a byte for each row
    else:
        codes = cells.replace_strict(distinct, pl.int_range(len(distinct), eager=True), return_dtype=pl.Int64)
    texts = Table(table.name, distinct.to_frame(), table.rows[: len(distinct)], table.digest).text(column)
    return texts.fill_null("").to_list(), codes.to_numpy()


def refuse_rows(table: Table, rows: NDArray[np.bool_], problem: Phrase, column: str) -> None:
    """Stop at the first of these rows, if there is one, and name the others."""
    if len(indices := np.flatnonzero(rows)):
        if len(indices) > 1:
            problem = Phrase("{} Also rows {}", "{} То же в строках {}").format(problem, table.name_rows(indices[1:]))
        raise table.error(int(indices[0]), problem, column)


NO_REFERENCE = Phrase(
    "no reference value. Fill it in, or remove the case.", "нет эталонного значения. Заполните его или удалите случай."
)


def read_truth(
    table: Table, column: str, positive: str | None = None, negative: Sequence[str] = ()
) -> tuple[NDArray[np.bool_], Labels]:
    """0/1, true/false, yes/no and да/нет explain themselves; other labels need `positive`.

    With more than two labels, `negative` must list the rest, so that a typo does not become a healthy patient.
    """
    column = table.column(column)
    texts, codes = distinct_cells(table, column)
    keys = [label_key(text) for text in texts]
    named = {label_key(label) for label in (positive or "", *negative)} - {""}
    blank = [not key or (key in BLANK_WORDS and key not in named and key not in "-–—") for key in keys]
    refuse_rows(table, np.array(blank, dtype=np.bool_)[codes], NO_REFERENCE, column)
    if positive is None and negative:
        raise InputError(Phrase("--negative needs --positive.", "Вместе с --negative укажите --positive."))
    meanings = YES_OR_NO if positive is None else _meanings(table, column, texts, codes, positive, negative)
    unknown = [key not in meanings for key in keys]
    if any(unknown):
        problem = _unknown_label(texts[unknown.index(True)], texts, positive)
        refuse_rows(table, np.array(unknown)[codes], problem, column)
    return np.array([meanings[key] for key in keys], dtype=np.bool_)[codes], Labels(meanings, positive)


def _meanings(
    table: Table, column: str, texts: list[str], codes: NDArray[np.int64], positive: str, negative: Sequence[str]
) -> dict[str, bool]:
    keys, wanted = [label_key(text) for text in texts], label_key(positive)
    negatives = [label_key(label) for label in negative]
    if wanted in negatives:
        raise InputError(
            Phrase("«{}» is both positive and negative.", "«{}» — и положительная, и отрицательная метка.").format(
                positive
            )
        )
    if not negatives and {wanted, *keys} <= YES_OR_NO.keys():
        return {word: means == YES_OR_NO[wanted] for word, means in YES_OR_NO.items()}
    if not negatives:
        if wanted not in keys:
            message = Phrase(
                "{}: the column «{}» has no label «{}». {} If no case is positive, add --negative LABEL.",
                "{}: в столбце «{}» нет метки «{}». {} Если положительных случаев нет, укажите метку в --negative.",
            )
            raise InputError(message.format(table.name, column, positive, suggest(positive, texts[:_MOST_LABELS])))
        commonest_first = np.argsort(-np.bincount(codes), kind="stable")
        negatives = [keys[code] for code in commonest_first if keys[code] != wanted][:1]
    return dict.fromkeys(negatives, False) | {wanted: True}


def _unknown_label(label: str, texts: list[str], positive: str | None) -> Phrase:
    listed = ", ".join(text[:30] for text in texts[:8]) + (", …" if len(texts) > 8 else "")
    if positive is None:
        return Phrase(
            "«{}» is neither yes nor no. The labels are {}; correct them, or name the positive one with --positive.",
            "«{}» — ни «да», ни «нет». Метки в столбце: {}; исправьте их или укажите положительную в --positive.",
        ).format(label[:40], listed)
    return Phrase(
        "«{}» is neither the positive label nor the negative one. The labels are {}; correct it, "
        "or list every negative label with --negative.",
        "«{}» — ни положительная, ни отрицательная метка. Метки в столбце: {}; исправьте её "
        "или перечислите все отрицательные метки в --negative.",
    ).format(label[:40], listed)
