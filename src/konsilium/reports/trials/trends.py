"""Shares and metrics over time."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from konsilium.accuracy.names import METRIC_NAMES
from konsilium.language import Language, Phrase, translate
from konsilium.reports.document import Figure
from konsilium.reports.plotting import PALETTE
from konsilium.stats.estimate import Estimate
from konsilium.trials.monitoring.alarms import SERVICE_NAMES
from konsilium.trials.monitoring.results import Monitoring

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

_CAPTION = Phrase(
    "By period, with intervals. The dashed line is the required value, and a cross marks an alarm.",
    "По периодам, с интервалами. Пунктир — требуемое значение, крестом отмечена тревога.",
)
_MOST_TICKS = 6


class _Trend(NamedTuple):
    title: str
    estimates: list[Estimate]
    limit: float | None
    alarm: tuple[str, str]


def service_figure(result: Monitoring) -> Figure:
    limits = {"availability": result.availability, "refusals": result.claims.max_refusals}
    trends = [
        _Trend(title, [each.shares[name] for each in result.periods], limits[name], ("service", name))
        for name, title in SERVICE_NAMES.items()
    ]
    if "positive" in result.overall.shares:
        title = Phrase("Share of positive answers", "Доля положительных ответов")
        trends.append(_Trend(title, [each.shares["positive"] for each in result.periods], None, ("drift", "Answer")))
    return _figure(result, trends)


def metric_figure(result: Monitoring, metrics: Sequence[str]) -> Figure:
    measured = [each.measurement.metrics for each in result.periods]
    return _figure(
        result,
        [
            _Trend(METRIC_NAMES[name], [each[name] for each in measured], result.limits.get(name), ("metric", name))
            for name in metrics
        ],
    )


def _figure(result: Monitoring, trends: list[_Trend]) -> Figure:
    return Figure(_CAPTION, partial(_draw, result, trends), (6.6, min(8.5, 0.4 + 1.4 * len(trends))))


def _draw(result: Monitoring, trends: list[_Trend], canvas: "Canvas", language: Language) -> None:
    places = np.arange(len(result.periods))
    for axes, trend in zip(canvas.subplots(len(trends), sharex=True, squeeze=False)[:, 0], trends, strict=True):
        value, low, high = np.array([(each.value, each.low, each.high) for each in trend.estimates], np.float64).T
        axes.vlines(places, low, high, color=PALETTE[0], alpha=0.3, linewidth=min(5, 250 / len(places)))
        axes.plot(places, value, "o-", color=PALETTE[0], linewidth=1, markersize=3 if len(places) < 60 else 1)
        if trend.limit is not None:
            axes.axhline(trend.limit, color="#555555", linestyle="--", linewidth=0.9)
        alarmed = [index for index in places.tolist() if (*trend.alarm, index) in result.alarmed]
        axes.plot(alarmed, value[alarmed], "X", color="#B3261E", markersize=7)
        axes.set_title(translate(trend.title, language), loc="left")
    ticks = places[:: -(-len(places) // _MOST_TICKS)]
    axes.set_xticks(ticks, [translate(result.periods[index].name, language) for index in ticks])
