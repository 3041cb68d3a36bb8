"""The summary table (7.1.1), the declared metrics (7.2.2) and the bands (7.2.3)."""

import math
from collections.abc import Iterator, Sequence

from konsilium.accuracy.evaluation import Evaluation
from konsilium.accuracy.judging import Band, Status
from konsilium.accuracy.names import BAND_NAMES, METRIC_NAMES, OUTCOME_NAMES, STATUS_NAMES
from konsilium.accuracy.results import AlgorithmResult
from konsilium.language import Phrase
from konsilium.reports.accuracy.cells import (
    ALGORITHM,
    CASES,
    METRIC,
    OUTCOME_TONES,
    THRESHOLD,
    exact,
    judged,
    unrounded,
)
from konsilium.reports.document import Cell, Grid, Marked, Tone

_MOST_ACROSS = 4
_BAND_TONES: dict[Band, Tone] = {"unacceptable": "bad", "promising": "warning", "acceptable": "good"}
_STATUS_TONES: dict[Status, Tone] = {"missed": "bad", "reached": "warning", "confirmed": "good"}
_CELL_NAMES = [
    Phrase("True positives", "Истинно положительные"),
    Phrase("False positives", "Ложноположительные"),
    Phrase("False negatives", "Ложноотрицательные"),
    Phrase("True negatives", "Истинно отрицательные"),
]


def summary_grids(evaluation: Evaluation) -> Iterator[Grid]:
    """One table, continued where a page has no room for more algorithms."""
    note = Phrase("In brackets: {:g}% confidence intervals.", "В скобках — {:g}%-е доверительные интервалы.")
    count = len(evaluation.algorithms)
    across = math.ceil(count / math.ceil(count / _MOST_ACROSS))
    for start in range(0, count, across):
        shown = evaluation.algorithms[start : start + across]
        rows = [[label, *cells] for label, cells in _rows(shown) if any(cell is not None for cell in cells)]
        caption = Phrase("Continued", "Продолжение") if start else ""
        header = ["", *(each.name for each in shown)]
        yield Grid(header, rows, caption, note.format(100 * evaluation.settings.confidence))


def _rows(algorithms: Sequence[AlgorithmResult]) -> Iterator[tuple[str, list[Cell]]]:
    yield CASES, [each.cases for each in algorithms]
    if any(each.refused for each in algorithms):
        yield Phrase("Refused", "Отказы"), [each.refused for each in algorithms]
    if any(each.missing for each in algorithms):
        missing: list[Cell] = [Marked(each.missing, "bad" if each.missing else "plain") for each in algorithms]
        yield Phrase("Missing answers", "Пропущенные ответы"), missing
    yield THRESHOLD, [_threshold(each) for each in algorithms]
    prevalences = [each.claims.prevalence for each in algorithms]
    yield Phrase("Corrected to prevalence", "Поправка на частоту"), [unrounded(p) if p else None for p in prevalences]
    for index, name in enumerate(_CELL_NAMES):
        yield name, [each.confusion[index] if each.confusion else None for each in algorithms]
    for metric, name in METRIC_NAMES.items():
        yield name, [judged(each, metric) for each in algorithms]
    if any(each.passed is not None for each in algorithms):
        outcomes: list[Cell] = [Marked(OUTCOME_NAMES[each.passed], OUTCOME_TONES[each.passed]) for each in algorithms]
        yield Phrase("Result", "Итог"), outcomes


def _threshold(algorithm: AlgorithmResult) -> Cell:
    if algorithm.threshold is None:
        return None
    if algorithm.binary and algorithm.claims.threshold is None:
        return Phrase("yes or no", "да или нет")
    if algorithm.exploratory:
        return Marked(Phrase("{} (picked)", "{} (подобран)").format(exact(algorithm.threshold)), "warning")
    return unrounded(algorithm.threshold)


def targets_grid(algorithms: Sequence[AlgorithmResult]) -> Grid:
    rows = [
        [
            each.name,
            target.label,
            Phrase("{} (floor)", "{} (минимум)").format(target.requirement) if target.floor else target.requirement,
            judged(each, target.metric, target.estimate),
            Marked(STATUS_NAMES[target.status], _STATUS_TONES[target.status]),
        ]
        for each in algorithms
        for target in each.targets
    ]
    header = [Phrase("Required", "Требуется"), Phrase("Measured", "Получено"), Phrase("Status", "Статус")]
    note = Phrase(
        "Confirmed: the whole interval meets the requirement. Reached: only the estimate does.",
        "Подтверждено — требованию отвечает весь интервал; достигнуто — только точечная оценка.",
    )
    return Grid(
        [ALGORITHM, METRIC, *header], rows, Phrase("Declared metrics (7.2.2)", "Заявленные метрики (7.2.2)"), note
    )


def bands_grid(algorithms: Sequence[AlgorithmResult]) -> Grid:
    metrics = [metric for metric in METRIC_NAMES if any(metric in each.bands for each in algorithms)]
    rows = [[each.name, *(_band(each.bands.get(metric)) for metric in metrics)] for each in algorithms if each.bands]
    note = Phrase(
        "Unacceptable: below 0.61. Promising: 0.61 to 0.81. Acceptable: above 0.81.",
        "Неприемлемое значение — ниже 0,61; перспективное — от 0,61 до 0,81; приемлемое — выше 0,81.",
    )
    header = [ALGORITHM, *(METRIC_NAMES[metric] for metric in metrics)]
    return Grid(header, rows, Phrase("Bands (7.2.3)", "Диапазоны значений (7.2.3)"), note)


def _band(band: Band | None) -> Cell:
    return "—" if band is None else Marked(BAND_NAMES[band], _BAND_TONES[band])
