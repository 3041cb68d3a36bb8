"""What is watched for drift, and against what."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.accuracy.labels import Labels
from konsilium.language import Phrase
from konsilium.tables.table import Table
from konsilium.trials.monitoring.drift import Drift, Shift, watched_values
from konsilium.trials.monitoring.log import LogColumns, Replies, read_replies
from konsilium.trials.monitoring.results import Tally
from konsilium.trials.monitoring.tallying import Rows
from konsilium.trials.systems.exchange import ANSWER_NAMES, DIAGNOSES_NAMES, SCORE_NAMES

Shifts = dict[str, tuple[Shift | None, ...]]

LEAST_BASELINE = 300
_SCORE, _ANSWER = Phrase("Score", "Оценка"), Phrase("Answer", "Ответ")


class Watched(NamedTuple):
    values: pl.Series
    counted: NDArray[np.bool_]

    def shifts(self, baseline: pl.Series, periods: Sequence[Rows]) -> tuple[Shift | None, ...]:
        return tuple(Drift.of(self.values, baseline).shifts([rows[self.counted[rows]] for rows in periods]))


def watched_columns(
    table: Table, inputs: Sequence[str], replies: Replies | None, calls: NDArray[np.bool_], answers: NDArray[np.bool_]
) -> dict[str, Watched]:
    """Inputs count among `calls`, since a broken input is often refused; answers and scores count among `answers`."""
    watched: dict[str, Watched] = {}
    if replies and replies.positive is not None:
        watched[_ANSWER] = Watched(pl.Series(replies.positive), answers)
    if replies and replies.diagnoses is not None:
        watched[_ANSWER] = Watched(replies.diagnoses.str.to_lowercase(), answers)
    if replies and replies.scores is not None:
        watched[_SCORE] = Watched(pl.Series(replies.scores, nan_to_null=True), answers)
    return watched | {
        f"«{name}»" if name in watched else name: Watched(watched_values(table, name), calls) for name in inputs
    }


def drift_from_start(watched: dict[str, Watched], rows: Sequence[Rows], periods: Sequence[Tally]) -> tuple[Shifts, str]:
    """The baseline is the earliest whole periods that hold enough calls."""
    taken = 1 + int(np.searchsorted(np.cumsum([len(own) for own in rows]), LEAST_BASELINE))
    if taken >= len(rows):
        return {}, ""
    start = np.concatenate(rows[:taken])
    later = [own[:0] if index < taken else own for index, own in enumerate(rows)]
    shifts = {name: each.shifts(each.values[start[each.counted[start]]], later) for name, each in watched.items()}
    first, last = periods[0].name, periods[taken - 1].name
    return shifts, first if taken == 1 else Phrase("{} – {}", "{} – {}").format(first, last)


def drift_from_table(
    watched: dict[str, Watched],
    rows: Sequence[Rows],
    table: Table,
    columns: LogColumns,
    labels: Labels,
    threshold: float | None,
) -> tuple[Shifts, str]:
    """The table may be a trial's results, an earlier log, or only the inputs."""
    own = {
        name: given if (given := getattr(columns, name)) and table.find(given) else None
        for name in ("score", "diagnosis", "status")
    }
    replies = None
    if own["score"] or own["diagnosis"] or table.find(*SCORE_NAMES, *ANSWER_NAMES, *DIAGNOSES_NAMES):
        columns = replace(columns, score=own["score"], diagnosis=own["diagnosis"], status=own["status"])
        replies = read_replies(table, columns, labels, threshold)
    every = np.ones(len(table), np.bool_)
    before = watched_columns(table, columns.inputs, replies, every, replies.answered if replies else every)
    shared = (name for name in watched if name in before)
    return {
        name: watched[name].shifts(before[name].values.filter(before[name].counted), rows) for name in shared
    }, table.name
