"""Recorded outcomes as the answers that section 7 judges, and as a table beside their cases (6.3.1)."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from konsilium.accuracy.answers import Answers, DiagnosisAnswers
from konsilium.language import Phrase
from konsilium.tables.table import Table
from konsilium.tables.usual_names import PATIENT, REPLY_PREFIX
from konsilium.trials.cases import Task
from konsilium.trials.outcomes import Fault, Outcome
from konsilium.trials.plan import Plan

_NOT_ASKED = Outcome("failed", attempts=0)
_COLUMN_TYPES = {
    "status": pl.String(),
    "score": pl.Float64(),
    "answer": pl.Boolean(),
    "diagnoses": pl.List(pl.String),
    "error": pl.String(),
    "fault": pl.String(),
    "attempts": pl.Int64(),
    "seconds": pl.Float64(),
    "time": pl.String(),
}


@dataclass(frozen=True)
class Calls:
    """How the calls to one system went."""

    name: str
    answered: int
    refused: int
    faults: dict[Fault, int]
    not_asked: int
    attempts: int
    asked_again: int
    median_seconds: float | None
    p95_seconds: float | None
    first: str | None
    last: str | None
    obstacle: str | None
    """Why the system could not be reached, when that is so."""

    @classmethod
    def of(cls, name: str, outcomes: Sequence[Outcome | None], asked_again: int) -> Self:
        known = [each for each in outcomes if each]
        statuses, times = Counter(each.status for each in known), [each.time for each in known if each.time]
        seconds = [each.seconds for each in known if each.seconds is not None]
        median, p95 = np.quantile(seconds, [0.5, 0.95]).tolist() if seconds else (None, None)
        return cls(
            name,
            statuses["answered"],
            statuses["refused"],
            dict(Counter(each.fault for each in known if each.fault)),
            len(outcomes) - len(known),
            sum(each.attempts for each in known),
            asked_again,
            median,
            p95,
            min(times, default=None),
            max(times, default=None),
            next((each.error for each in known if each.fault == "unreachable"), None),
        )

    @property
    def failed(self) -> int:
        return sum(self.faults.values())


def as_answers(task: Task, outcomes: Sequence[Outcome | None]) -> tuple[Answers | DiagnosisAnswers, list[Phrase]]:
    """The answers, and what a reader should know about how the replies were taken."""
    name, claims, truth = task.plan.name, task.plan.claims, task.reference.values
    known = [each or _NOT_ASKED for each in outcomes]
    refused = [each.status == "refused" for each in known]
    if isinstance(truth, list):
        return DiagnosisAnswers(name, truth, [each.diagnoses for each in known], claims, refused), []
    scores = np.array([each.score for each in known], dtype=np.float64)
    said = np.array([each.answer for each in known], dtype=np.float64)
    scored, worded, threshold = ~np.isnan(scores), ~np.isnan(said), claims.threshold
    notes = []
    if worded.any() and (threshold is None or not scored.any()):
        if threshold is not None and not 0 < threshold <= 1:
            claims = replace(claims, threshold=None)
        if scored.any():
            notes.append(_SCORES_UNUSED.format(name))
        scores = said
    elif threshold is not None:
        if unscored := int(np.count_nonzero(worded & ~scored)):
            notes.append(_MIXED.format(name, unscored))
            placed = np.where(said == 1, threshold, math.nextafter(threshold, -math.inf))
            scores = np.where(worded & ~scored, placed, scores)
        if at_odds := int(np.count_nonzero(worded & scored & ((scores >= threshold) != said))):
            notes.append(_AT_ODDS.format(name, at_odds))
    return Answers(name, truth, scores, claims, refused), notes


_SCORES_UNUSED = Phrase(
    "{}: the plan has no threshold, so the system's yes or no was judged, and not its scores.",
    "{}: в плане нет порога, поэтому оценивались ответы «да» и «нет», а не числовые оценки.",
)
_MIXED = Phrase(
    "{}: replies with a yes or no but no score: {:,}. For AUC they stand right beside the threshold.",
    "{}: ответов «да» или «нет» без числовой оценки: {:,}. Для AUC они помещены вплотную к порогу.",
)
_AT_ODDS = Phrase(
    "{}: replies whose own yes or no differs from their score at the plan's threshold: {:,}. The score was judged.",
    "{}: ответов, где «да» или «нет» расходится с оценкой при пороге из плана: {:,}. Учтена оценка.",
)


def results_frame(
    task: Task, plan: Plan, table: Table, ids: Sequence[str], outcomes: Sequence[Outcome | None]
) -> pl.DataFrame:
    patient = plan.patient or table.find(*PATIENT)  # without it, intervals recomputed from this table would be narrower
    own = dict.fromkeys(table.column(name) for name in (patient, *plan.by, *task.plan.inputs, task.plan.truth) if name)
    frame = pl.DataFrame({"id": ids}).with_columns(table.frame[name] for name in own if name.lower() != "id")
    unused = ("diagnoses",) if task.reference.labels else ("score", "answer")
    fields = zip(*(each or _NOT_ASKED for each in outcomes), strict=True)
    replies = pl.DataFrame(dict(zip(Outcome._fields, map(list, fields), strict=True)), _COLUMN_TYPES).drop(unused)
    status = pl.when(pl.col("attempts") == 0).then(pl.lit("not asked")).otherwise("status").alias("status")
    return frame.with_columns(replies.with_columns(status).select(pl.all().name.prefix(REPLY_PREFIX)))
