"""Both ROC curves, intervals against the bands, and calibration."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from konsilium.accuracy.judging import ACCEPTABLE_ABOVE, BANDED, PROMISING_FROM
from konsilium.accuracy.names import BAND_NAMES, METRIC_NAMES, SHORT_NAMES
from konsilium.accuracy.results import AlgorithmResult
from konsilium.language import Language, Phrase, translate
from konsilium.reports.document import Figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

Algorithms = Sequence[AlgorithmResult]

_ALGORITHMS_IN_A_PLOT = 8
_BAND_COLOURS = ("#FBE4E1", "#FDF3D9", "#E2F2E6")
_ROC = Phrase(
    "ROC curves in both coordinate systems (7.1.7); a dot marks the threshold. "
    "The curve of predictive values depends on prevalence, and has no area.",
    "Характеристические кривые в двух системах координат (7.1.7); точкой отмечен порог. "
    "Кривая прогностических ценностей зависит от частоты состояния, площадь под ней не вычисляется.",
)
_BANDS = Phrase(
    "Estimates and their intervals against the bands of 7.2.3; a triangle marks the declared value.",
    "Оценки и их интервалы на фоне диапазонов 7.2.3; треугольником отмечено заявленное значение.",
)
_CALIBRATION = Phrase(
    "Calibration, in groups of about equal size: on the diagonal, the probabilities come true.",
    "Калибровка по группам примерно равного размера: на диагонали вероятности совпадают с частотами.",
)


def _batches(algorithms: Algorithms) -> Iterator[Algorithms]:
    for start in range(0, len(algorithms), _ALGORITHMS_IN_A_PLOT):
        yield algorithms[start : start + _ALGORITHMS_IN_A_PLOT]


def roc_figures(algorithms: Algorithms) -> Iterator[Figure]:
    for batch in _batches(algorithms):
        if any(each.curves for each in batch):
            yield Figure(_ROC, partial(_draw_roc, batch), (6.6, 3.5 + 0.1 * len(batch)))


def band_figures(algorithms: Algorithms) -> Iterator[Figure]:
    for batch in _batches(algorithms):
        if lines := sum(len(each.bands) for each in batch):
            yield Figure(_BANDS, partial(_draw_bands, batch), (6.6, 1.3 + 0.22 * lines))


def calibration_figures(algorithms: Algorithms) -> Iterator[Figure]:
    for batch in _batches(algorithms):
        if any(each.calibration for each in batch):
            yield Figure(_CALIBRATION, partial(_draw_calibration, batch), (5.0, 3.9 + 0.1 * len(batch)))


def _square(axes: "Axes", across: str, up: str) -> None:
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=across, ylabel=up, box_aspect=1)
    axes.plot([0, 1], [0, 1], color="#B5BAC1", linestyle=":", linewidth=1)


def _legend(canvas: "Canvas", algorithms: Algorithms, drawn: Sequence[object]) -> None:
    from matplotlib.lines import Line2D

    named = [(index, each.name) for index, each in enumerate(algorithms) if drawn[index]]
    handles = [Line2D([], [], color=f"C{index}", marker="o", markersize=4) for index, _ in named]
    labels = [name if len(name) <= 36 else name[:35] + "…" for _, name in named]
    canvas.legend(handles, labels, loc="outside lower center", ncols=3 if max(map(len, labels)) < 22 else 2)


def _draw_roc(algorithms: Algorithms, canvas: "Canvas", language: Language) -> None:
    se, sp, ppv, npv = (translate(SHORT_NAMES[name], language) for name in ("sensitivity", "specificity", "ppv", "npv"))
    usual, predictive = canvas.subplots(1, 2)
    _square(usual, f"1 − {sp}", se)
    _square(predictive, f"1 − {npv}", ppv)
    for index, each in enumerate(algorithms):
        if (curves := each.curves) is None:
            continue
        usual.plot(np.r_[0, curves.fpr], np.r_[0, curves.sensitivity], color=f"C{index}", linewidth=1.4)
        predictive.plot(1 - curves.npv, curves.ppv, color=f"C{index}", linewidth=1.4)
        for axes, pair in ((usual, ("specificity", "sensitivity")), (predictive, ("npv", "ppv"))):
            across, up = (each.metrics[metric].value for metric in pair)
            if across is not None and up is not None:
                axes.plot(1 - across, up, "o", color=f"C{index}", markeredgecolor="white", markersize=7, zorder=3)
    # A useful algorithm keeps 1 − NPV below the prevalence, which it nears at the highest threshold.
    reach = [1 - each.curves.npv[0] for each in algorithms if each.curves and np.isfinite(each.curves.npv[0])]
    reach += [1 - dot for each in algorithms if each.curves and (dot := each.metrics["npv"].value) is not None]
    if (widest := min(1, 1.4 * max(reach, default=1))) > 0:
        predictive.set_xlim(-0.02 * widest, 1.02 * widest)
    if all(np.isnan(each.curves.ppv).all() for each in algorithms if each.curves):
        absent = Phrase(
            "Needs the prevalence\nin the target population", "Нужна частота состояния\nв целевой популяции"
        )
        predictive.text(0.5, 0.5, translate(absent, language), ha="center", va="center", backgroundcolor="white")
    _legend(canvas, algorithms, [each.curves for each in algorithms])


def _draw_bands(algorithms: Algorithms, canvas: "Canvas", language: Language) -> None:
    axes = canvas.subplots()
    place, ticks, lowest = 0.0, {}, 0.45
    for metric in BANDED:
        first = place
        for index, each in enumerate(algorithms):
            if metric in each.bands:
                estimate = each.metrics[metric]
                limits = np.array([estimate.low, estimate.high], dtype=np.float64)
                axes.plot(limits, [place, place], color=f"C{index}", linewidth=1.8)
                axes.plot(estimate.value or 0, place, "o", color=f"C{index}", markersize=5, clip_on=False)
                if (declared := each.claims.declared.get(metric)) is not None:
                    axes.plot(declared, place + 0.28, "^", color="black", markersize=4.5)
                lowest = min(lowest, limits[0] - 0.03, (declared or 1) - 0.03)
                place += 1
        if place > first:
            ticks[(first + place - 1) / 2] = translate(METRIC_NAMES[metric], language)
            place += 0.7
    edges = [max(0.0, lowest), PROMISING_FROM, ACCEPTABLE_ABOVE, 1]
    for (left, right), name, colour in zip(pairwise(edges), BAND_NAMES.values(), _BAND_COLOURS, strict=True):
        axes.axvspan(left, right, color=colour, zorder=0, linewidth=0)
        heading = translate(name, language)
        axes.text((left + right) / 2, 1.02, heading, ha="center", fontsize=8, transform=axes.get_xaxis_transform())
    axes.set(xlim=(edges[0], 1), ylim=(place - 0.9, -0.8))
    axes.set_yticks(list(ticks), list(ticks.values()))
    _legend(canvas, algorithms, [each.bands for each in algorithms])


def _draw_calibration(algorithms: Algorithms, canvas: "Canvas", language: Language) -> None:
    axes = canvas.subplots()
    names = Phrase("Predicted probability", "Предсказанная вероятность"), Phrase("Observed share", "Наблюдаемая доля")
    _square(axes, *(translate(name, language) for name in names))
    highest = 0.0
    for index, each in enumerate(algorithms):
        if each.calibration:
            points = [(b.predicted, b.observed.value, b.observed.low, b.observed.high) for b in each.calibration.bins]
            predicted, observed, low, high = np.array(points, dtype=np.float64).T
            axes.vlines(predicted, low, high, color=f"C{index}", linewidth=1, alpha=0.5)
            axes.plot(predicted, observed, "o-", color=f"C{index}", linewidth=1.2, markersize=4)
            highest = max(highest, predicted.max(), high.max())
    reach = (-0.02 * highest, 1.04 * highest)  # the risks of a rare outcome would sit in one corner of 0–1
    axes.set(xlim=reach, ylim=reach)
    _legend(canvas, algorithms, [each.calibration for each in algorithms])
