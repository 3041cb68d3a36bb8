"""The plots of a panel study."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from konsilium.language import Language, Phrase, translate
from konsilium.panel.results import PairAgreement, PanelResult, RaterResult
from konsilium.panel.settings import METRICS, Metric
from konsilium.reports.document import Figure
from konsilium.reports.panel.words import HARDNESS, score_names
from konsilium.reports.plotting import PALETTE
from konsilium.reports.shown import show_number, show_text
from konsilium.stats.estimate import Estimate

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

MOST_MODELS = len(PALETTE)
_MOST_NUMBERED_RATERS = 20
_GREY = "#8A929C"


def ranking(result: PanelResult) -> Figure:
    raters = [rater for rater in (*result.models, *result.experts) if rater.score().rpad.value is not None]

    def draw(canvas: "Canvas", language: Language) -> None:
        panes = canvas.subplots(1, 2, sharey=True, squeeze=False)[0]
        for axes, metric, name in zip(panes, METRICS, score_names(result.k), strict=True):
            value, low, high = _columns([rater.score().of(metric) for rater in raters])
            colors = [PALETTE[0] if rater.verdict else _GREY for rater in raters]
            axes.hlines(range(len(raters)), low, high, colors=colors, linewidth=2)
            axes.scatter(value, range(len(raters)), c=colors, s=22, zorder=3)
            axes.axvline(1, color="black", linewidth=0.8, linestyle="--")
            axes.set_xlabel(name)
        panes[0].set_yticks(range(len(raters)), [_label(rater.name, language) for rater in raters])
        panes[0].set_ylim(len(raters) - 0.5, -0.5)

    caption = Phrase(
        "Scores at hardness 1, with intervals. Blue: models. Grey: each expert against the rest.",
        "Оценки при жёсткости 1 с интервалами. Синим — модели, серым — каждый эксперт против остальных.",
    )
    return Figure(caption, draw, (6.6, min(0.9 + 0.24 * len(raters), 9)))


def hardness_curves(result: PanelResult) -> Figure:
    models = result.models[:MOST_MODELS]
    shifts = 0.012 * (np.arange(len(models)) - (len(models) - 1) / 2)  # so that the intervals do not hide each other

    def draw(canvas: "Canvas", language: Language) -> None:
        panes = canvas.subplots(1, 2, sharey=True, squeeze=False)[0]
        levels, smooth, lines = result.settings.hardness, np.linspace(0, 1, 41), []
        for axes, metric, name in zip(panes, METRICS, score_names(result.k), strict=True):
            among = _agreement(result, result.experts, metric)
            bottom = (1 - smooth) * among.min() + smooth * among.mean()
            for model, color, shift in zip(models, PALETTE, shifts, strict=False):
                own = _agreement(result, [model], metric)
                curve = ((1 - smooth) * own.max() + smooth * own.mean()) / np.where(bottom > 0, bottom, np.nan)
                lines += axes.plot(smooth, curve, color=color)
                _, low, high = _columns([model.score(hardness=level).of(metric) for level in levels])
                axes.vlines(np.add(levels, shift), low, high, color=color, linewidth=1.5, alpha=0.6)
            axes.axhline(1, color="black", linewidth=0.8, linestyle="--")
            axes.set(xlabel=translate(HARDNESS, language), title=name)
        names = [_label(model.name, language) for model in models]
        canvas.legend(lines[: len(names)], names, loc="outside right center")

    caption = Phrase(
        "RPAD and RRAD against hardness, with intervals{}.", "RPAD и RRAD в зависимости от жёсткости, с интервалами{}."
    )
    return Figure(caption.format(_best_only(result)), draw, (6.6, 3.3))


def histograms(result: PanelResult) -> Figure:
    models = result.models[:MOST_MODELS]

    def draw(canvas: "Canvas", language: Language) -> None:
        from matplotlib.ticker import MaxNLocator

        panes = canvas.subplots(len(models), 2, sharex="col", sharey=True, squeeze=False)
        for column, metric in enumerate(METRICS):
            among = _agreement(result, result.experts, metric)
            own = [_agreement(result, [model], metric) for model in models]
            edges = np.histogram_bin_edges(np.concatenate([among, *own]), 24)
            for axes, values in zip(panes[:, column], own, strict=True):
                bars = [_histogram(axes, among, edges, _GREY), _histogram(axes, values, edges, PALETTE[0])]
            panes[-1, column].set_xlabel(_pair_metric(metric, result.k))
            panes[-1, column].locator_params(axis="x", nbins=4)
        for axes, model in zip(panes[:, 0], models, strict=True):
            axes.set_ylabel(_label(model.name, language), rotation=0, ha="right", va="center")
        panes[0, 0].yaxis.set_major_locator(MaxNLocator(2, integer=True))
        names = [Phrase("expert–expert", "эксперт — эксперт"), Phrase("model–expert", "модель — эксперт")]
        canvas.legend(bars, [translate(name, language) for name in names], loc="outside upper center", ncols=2)

    caption = Phrase(
        "The number of pairs of raters at each level of agreement{}.",
        "Число пар участников с данным уровнем согласия{}.",
    )
    return Figure(caption.format(_best_only(result)), draw, (6.6, 1.3 + 0.6 * len(models)))


def agreement_map(result: PanelResult, metric: Metric) -> Figure:
    names = [rater.name for rater in (*result.experts, *result.models)]

    def draw(canvas: "Canvas", language: Language) -> None:
        grid = np.full((len(names), len(names)), np.nan)
        for pair in _top_pairs(result):
            a, b = names.index(pair.a), names.index(pair.b)
            grid[a, b] = grid[b, a] = getattr(pair, metric).value
        axes, darkest = canvas.subplots(), np.nanmax(grid) or 1
        mesh = axes.pcolormesh(grid, cmap="Blues", vmin=0, vmax=darkest, edgecolors="white", linewidth=0.5)
        labels, centres = [_label(name, language) for name in names], np.arange(len(names)) + 0.5
        size = min(9, 380 / len(names) ** 1.1)
        axes.set_xticks(centres, labels, rotation=40, ha="right", rotation_mode="anchor", fontsize=size)
        axes.set_yticks(centres, labels, fontsize=size)
        axes.invert_yaxis()
        axes.spines[:].set_visible(False)
        if result.models:
            axes.axhline(len(result.experts), color="black", linewidth=1)
            axes.axvline(len(result.experts), color="black", linewidth=1)
        if len(names) > _MOST_NUMBERED_RATERS:
            canvas.colorbar(mesh)
            return
        digits = 3 if darkest < 0.2 and len(names) <= 12 else 2
        for a, b in np.argwhere(~np.isnan(grid)):
            color = "white" if grid[a, b] > 0.6 * darkest else "black"
            text = show_number(float(grid[a, b].round(digits)), language, digits)
            axes.text(
                b + 0.5,
                a + 0.5,
                text,
                ha="center",
                va="center",
                color=color,
                fontsize=min(9, 115 / len(names)),
                in_layout=False,
            )

    caption = Phrase(
        "{} of every two raters. The experts come first.", "{} для каждой пары участников. Сначала идут эксперты."
    )
    return Figure(caption.format(_pair_metric(metric, result.k)), draw, (6.6, min(1.6 + 0.26 * len(names), 6)))


def _top_pairs(result: PanelResult) -> list[PairAgreement]:
    return [pair for pair in result.pairs if pair.k == result.k and pair.cases]


def _agreement(result: PanelResult, raters: Sequence[RaterResult], metric: Metric) -> np.ndarray:
    """The values of the pairs that these raters form with experts."""
    names, experts = ({rater.name for rater in group} for group in (raters, result.experts))
    return np.array(
        [getattr(pair, metric).value for pair in _top_pairs(result) if pair.a in names and pair.b in experts]
    )


def _histogram(axes: "Axes", values: np.ndarray, edges: np.ndarray, color: str) -> "Artist":
    return axes.stairs(
        np.histogram(values, edges)[0], edges, fill=True, facecolor=(color, 0.45), edgecolor=color, linewidth=1
    )


def _columns(estimates: Sequence[Estimate]) -> np.ndarray:
    """Values, lower limits and upper limits; NaN, which is not drawn, for what is undefined or unbounded."""
    numbers = np.array([(estimate.value, estimate.low, estimate.high) for estimate in estimates], float).T
    return np.where(np.isinf(numbers), math.nan, numbers)


def _pair_metric(metric: Metric, k: int) -> str:
    return f"P@{k}" if metric == "precision" else f"R@{k}"


def _label(name: str, language: Language) -> str:
    """Long names lose their middle, since versions of one model differ at the end."""
    name = " ".join(show_text(name, language).split())
    return name if len(name) <= 24 else f"{name[:11]}…{name[-12:]}"


def _best_only(result: PanelResult) -> str:
    if len(result.models) <= MOST_MODELS:
        return ""
    return Phrase(", for the best {} models", ", для {} лучших моделей").format(MOST_MODELS)
