"""Cells and headings that the tables of the report share."""

from collections.abc import Iterable, Mapping

import numpy as np

from konsilium.accuracy.confusion import Confusion
from konsilium.accuracy.names import SHORT_NAMES
from konsilium.accuracy.results import AlgorithmResult, Measurement
from konsilium.accuracy.rounding import telling_digits
from konsilium.language import Phrase, join_phrases
from konsilium.reports.document import Cell, Marked, Tone
from konsilium.stats.estimate import Estimate

ALGORITHM = Phrase("Algorithm", "Алгоритм")
METRIC = Phrase("Metric", "Метрика")
CASES = Phrase("Cases", "Случаев")
THRESHOLD = Phrase("Threshold", "Порог")
COUNTS = Phrase("TP / FP / FN / TN", "ИП / ЛП / ЛО / ИО")
OUTCOME_TONES: dict[bool | None, Tone] = {True: "good", False: "bad", None: "plain"}


def number(estimate: Estimate) -> Marked:
    return Marked(estimate, digits=telling_digits(estimate))


def judged(algorithm: AlgorithmResult, metric: str, estimate: Estimate | None = None) -> Cell:
    """One of the algorithm's metrics, with the decimals that its verdict needs."""
    estimate = estimate or algorithm.metrics.get(metric)
    return estimate and Marked(estimate, digits=telling_digits(estimate, algorithm.limits(metric)))


def numbers(measurement: Measurement, metrics: Iterable[str]) -> list[Cell]:
    return [number(measurement.metrics[metric]) for metric in metrics]


def unrounded(value: float) -> Marked:
    """Every digit: a rounded threshold would give another confusion matrix."""
    return Marked(float(value), digits=_decimals(value))


def exact(value: float) -> Phrase:
    """The same, within a sentence."""
    return Phrase("{:.{}f}", "{:.{}f}").format(float(value), _decimals(value))


def _decimals(value: float) -> int:
    return len(np.format_float_positional(value).partition(".")[2])


def counts(confusion: Confusion | None) -> str:
    return " / ".join(map(str, confusion)) if confusion else "—"


def floors(limits: Mapping[str, float]) -> str:
    each = Phrase("{} ≥ {}", "{} ≥ {}")
    return join_phrases("; ", [each.format(SHORT_NAMES[metric], exact(limit)) for metric, limit in limits.items()])
