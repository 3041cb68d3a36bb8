"""The outcomes of logged calls. They stand in the log or come later in a table of their own, and many never come."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.accuracy.labels import Labels, label_key
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.tables.spellings import BLANK_WORDS
from konsilium.tables.table import Table
from konsilium.tables.usual_names import CASE_ID
from konsilium.trials.cases import Reference, read_ids
from konsilium.trials.monitoring.log import LogColumns, diagnosis_column

_TRUTH_NAMES = ("outcome", "truth", "исход", "эталон")


@dataclass(frozen=True, eq=False)
class Outcomes:
    known: NDArray[np.bool_]
    values: NDArray[Any]
    """Yes and no, or main diagnoses."""
    labels: Labels
    unmatched: int
    """How many outcomes name no call of the log."""


def read_outcomes(log: Table, later: Table | None, columns: LogColumns) -> Outcomes:
    """Where both tables give an outcome, the later table's stands."""
    diagnoses = diagnosis_column(log, columns) is not None
    is_required = bool(columns.truth) and not columns.planned
    names = [*filter(None, [columns.truth]), *(() if is_required else _TRUTH_NAMES)]
    stated = dict.fromkeys(map(label_key, columns.negative), False)
    labels = Labels(stated | ({label_key(columns.positive): True} if columns.positive else {}), columns.positive)
    known, values = np.zeros(len(log), np.bool_), np.zeros(len(log), object if diagnoses else np.bool_)
    unmatched = 0
    for table in [log] if later is None else [log, later]:
        column = table.column(*names) if table is later or (is_required and later is None) else table.find(*names)
        if column is None:
            continue
        text = table.text(column)
        filled = (text.is_not_null() & ~text.str.to_lowercase().is_in(BLANK_WORDS)).to_numpy()
        if not filled.any():
            continue
        given = table.filter(filled)
        reference = Reference.read(given, column, diagnoses, columns.positive, columns.negative)
        labels = reference.labels or labels
        if table is log:
            rows, places = np.flatnonzero(filled), np.arange(len(given))
        else:
            rows, places = _join(log, given, columns.id)
            unmatched = len(given) - len(np.unique(places))
        known[rows], values[rows] = True, np.asarray(reference.values, values.dtype)[places]
    return Outcomes(known, values, labels, unmatched)


def _without_point(ids: pl.Series) -> pl.Series:
    """A column with a blank is often exported as floats: 12.0."""
    return ids.str.replace(r"^(\d+)[.,]0$", "$1")


def _join(log: Table, later: Table, given: str | None) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    names = (given,) if given else CASE_ID
    ids = pl.Series(read_ids(later, later.column(*names)))
    calls = log.text(log.column(*names))
    if (whole := _without_point(ids)).is_unique().all():
        ids, calls = whole, _without_point(calls)
    places = calls.replace_strict(ids, pl.int_range(len(ids), eager=True), default=None)
    if not places.count():
        message = Phrase(
            "{}: none of its ids stands in {}. Check that both name the calls in the same way.",
            "{}: ни одного идентификатора нет в {}. Проверьте, что обращения обозначены одинаково.",
        )
        raise InputError(message.format(later.name, log.name))
    return np.flatnonzero(places.is_not_null().to_numpy()), places.drop_nulls().to_numpy()
