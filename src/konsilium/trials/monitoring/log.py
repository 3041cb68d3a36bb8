"""A production log: a row for each call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.accuracy.columns import read_ranked, read_refusals, read_scores
from konsilium.accuracy.labels import Labels, refuse_rows
from konsilium.language import Phrase
from konsilium.tables.table import Table
from konsilium.tables.usual_names import REPLY_STATUS
from konsilium.trials.systems.exchange import ANSWER_NAMES, DIAGNOSES_NAMES, ERROR_NAMES, SCORE_NAMES, error_texts

TIME_NAMES = ("date", "дата", "time", "timestamp", "datetime", "reply_time", "время", "дата и время")
_STATUS_NAMES = (REPLY_STATUS, "status", "статус")
_ANSWERED = r"^(?:2\d\d|ok|success|answered|ок|успех|успешно|ответ)$"
_REFUSED = r"^(?:refused|refusal|отказ)$"
_FAILED = r"^(?:[345]\d\d|fail|failed|failure|error|timeout|not asked|сбой|ошибка|тайм-?аут)$"


@dataclass(frozen=True)
class LogColumns:
    """Those left out are found by their usual names."""

    time: str | None = None
    id: str | None = None
    patient: str | None = None
    score: str | None = None
    """Scores, or yes and no."""
    diagnosis: str | None = None
    status: str | None = None
    truth: str | None = None
    inputs: Sequence[str] = ()
    """The columns to watch for drift."""
    positive: str | None = None
    negative: Sequence[str] = ()
    refused: Sequence[str] = ()
    """Labels that mark a refusal in the column of answers."""
    planned: bool = False
    """`truth` and `inputs` are a trial's columns, which the log need not have."""


@dataclass(frozen=True, eq=False)
class Replies:
    refused: NDArray[np.bool_]
    failed: NDArray[np.bool_]
    scores: NDArray[np.float64] | None = None
    positive: NDArray[np.bool_] | None = None
    """None for diagnoses, and for scores with no threshold."""
    diagnoses: pl.Series | None = None
    """The first of each list."""

    @property
    def answered(self) -> NDArray[np.bool_]:
        return ~(self.refused | self.failed)


def named(table: Table, given: str | None, usual: Sequence[str]) -> str | None:
    return table.column(given) if given else table.find(*usual)


def diagnosis_column(table: Table, columns: LogColumns) -> str | None:
    if columns.diagnosis or not (columns.score or table.find(*SCORE_NAMES, *ANSWER_NAMES)):
        return named(table, columns.diagnosis, DIAGNOSES_NAMES)
    return None


def read_days(table: Table, given: str | None) -> pl.Series:
    column = table.column(given) if given else table.column(*TIME_NAMES)
    if table.frame[column].dtype == pl.String:  # each distinct text is parsed once, so the time of day goes first
        days = table.text(column).str.replace(r"[ ,T]+\d{1,2}:\d\d.*$", "")
        table = replace(table, frame=days.to_frame())
    days = table.dates(column).dt.date()
    refuse_rows(table, days.is_null().to_numpy(), Phrase("no date. Fill it in.", "нет даты. Заполните ячейку."), column)
    return days


def read_replies(table: Table, columns: LogColumns, labels: Labels, threshold: float | None) -> Replies:
    """A call that was neither answered nor refused has failed."""
    refused, failed = _statuses(table, columns.status)
    if diagnosis := diagnosis_column(table, columns):
        refused |= read_refusals(table, diagnosis, columns.refused)
        listed = read_ranked(table, diagnosis)
        first = pl.Series([None if each is None else next(iter(each), "") for each in listed], dtype=pl.String)
        return Replies(refused, (failed | first.is_null().to_numpy()) & ~refused, diagnoses=first)
    column = table.column(columns.score) if columns.score else table.column(*SCORE_NAMES, *ANSWER_NAMES)
    refused |= read_refusals(table, column, columns.refused)
    values, labelled = read_scores(table, column, labels, refused | failed, False)
    scores, positive = None if labelled else values, None
    if (threshold is None or np.isnan(values).all()) and (answer := table.find(*ANSWER_NAMES)):
        said, is_label = read_scores(table, answer, labels, refused | failed, False)
        if is_label and not np.isnan(said).all():
            values, labelled = said, True
    if labelled:
        positive = values == 1
    elif threshold is not None:
        positive = values >= threshold
    return Replies(refused, (failed | np.isnan(values)) & ~refused, scores, positive)


def _statuses(table: Table, given: str | None) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """As in a reply, an error message is a refusal, unless the status says that the call failed."""
    error = table.find(*ERROR_NAMES)
    has_error = error_texts(table, error).is_not_null().to_numpy() if error else np.zeros(len(table), np.bool_)
    if (column := named(table, given, _STATUS_NAMES)) is None:
        return has_error.copy(), np.zeros(len(table), np.bool_)
    words = table.text(column).str.to_lowercase()
    answered, refused, failed, may_refuse = (
        words.str.contains(pattern).fill_null(False).to_numpy() for pattern in (_ANSWERED, _REFUSED, _FAILED, "400|422")
    )
    unknown = Phrase(
        "the status is not known. Write ok, refused, failed or an HTTP code.",
        "неизвестный статус. Пишите ok, refused, failed (успех, отказ, сбой) или код HTTP.",
    )
    refuse_rows(table, words.is_not_null().to_numpy() & ~(answered | refused | failed), unknown, column)
    refused = refused | (has_error & (may_refuse | ~failed))
    return refused, failed & ~refused
