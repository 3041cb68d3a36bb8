"""Estimates from resampled agreement: one pair's share, RPAD and RRAD, differences and variances."""

import math
from dataclasses import replace
from functools import cache
from statistics import NormalDist

import numpy as np

from konsilium.language import Phrase
from konsilium.panel.settings import STRICT
from konsilium.panel.shares import Draws, Shares, mean_of_present
from konsilium.stats.confidence import few_units_inflation, normal_quantile
from konsilium.stats.estimate import Estimate

MIN_CASES = 5
"""Fewer cases give a value but no interval, and so no verdict."""

PERCENTILE = Phrase("bootstrap of cases, percentile", "бутстреп по случаям, процентильный")
PAIRED = Phrase("paired bootstrap of cases, percentile", "парный бутстреп по случаям, процентильный")
TIED = Phrase(
    "bootstrap of cases, lower limit allowing for ties", "бутстреп по случаям, нижняя граница с поправкой на смещение"
)
TOO_FEW_CASES = Phrase("an interval needs at least {} cases", "для интервала нужно не меньше {} случаев").format(
    MIN_CASES
)

NO_COMMON_CASE = Phrase("they have no case in common", "у них нет общих случаев")
NO_OTHER_EXPERT = Phrase("no other expert saw the same cases", "те же случаи не видел ни один другой эксперт")
NO_PANEL = Phrase(
    "there are no two experts with a case in common to compare with",
    "для сравнения нет двух экспертов с общим случаем",
)
NEVER_AGREE = Phrase("the experts never agree with each other", "эксперты ни разу не согласились друг с другом")
PAIR_NEVER_AGREES = Phrase(
    "two of the experts never agree, so the lowest agreement is 0",
    "двое из экспертов ни разу не согласились, и наименьшее согласие равно 0",
)
ONE_PAIR = Phrase("a variance needs two pairs of raters", "для дисперсии нужны две пары участников")


def pair_share(pair: Shares, confidence: float) -> Estimate:
    if not len(pair):
        return Estimate.undefined(NO_COMMON_CASE)
    return _estimate(pair.mean.value, *_limits(pair.mean.draws, pair.cases, confidence), pair.cases, PERCENTILE)


def relative_score(own: Shares, panel: Shares, hardness: float, confidence: float) -> Estimate:
    """RPAD or RRAD of the rater whose pairs with the experts are `own`."""
    if reason := _why_undefined(own, panel, hardness):
        return Estimate.undefined(reason)
    top, bottom = own.mean, panel.mean
    if hardness != STRICT:
        top, bottom = own.highest.blend(top, hardness), panel.lowest.blend(bottom, hardness)
    value, cases = top.value / bottom.value, min(own.cases, panel.cases)
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = _limits(top.draws / bottom.draws, cases, confidence)
        if hardness == STRICT:
            return _estimate(value, low, high, cases, PERCENTILE)
        # Noise raises a maximum and lowers a minimum, so the lower limit takes each draw's error back out.
        deflated = (top.value - top.tied_errors) / np.maximum(bottom.value - bottom.tied_errors, 0)
    return _estimate(value, min(low, _limits(deflated, cases, confidence)[0]), high, cases, TIED)


def score_difference(a: Shares, b: Shares, panel: Shares, confidence: float) -> Estimate:
    """The score of one model less that of another, at hardness 1."""
    if reason := _why_undefined(a, panel, STRICT):
        return Estimate.undefined(reason)
    value = (a.mean.value - b.mean.value) / panel.mean.value
    low, high = _limits((a.mean.draws - b.mean.draws) / panel.mean.draws, panel.cases, confidence)
    return _estimate(value, low, high, panel.cases, PAIRED, floor=-math.inf)


def variance(pairs: Shares, confidence: float) -> Estimate:
    """The unbiased variance among pairs. Noise inflates it too, by no more than the spread of the errors alone."""
    if len(pairs) < 2:
        return Estimate.undefined(ONE_PAIR)

    def upper_limit(draws: Draws) -> float:
        squares = (draws - mean_of_present(draws, axis=1)[:, None]) ** 2
        return _limits(mean_of_present(squares, axis=1) * len(pairs) / (len(pairs) - 1), pairs.cases, confidence)[1]

    value = float(pairs.observed.var(ddof=1))
    low = max(math.sqrt(value) - math.sqrt(upper_limit(pairs.drawn - pairs.observed)), 0) ** 2
    high = upper_limit(pairs.drawn)
    if high < 1e-20:
        return _without_interval(
            value, Phrase("the pairs do not differ in any case", "пары не различаются ни в одном случае")
        )
    return _estimate(value, low, high, pairs.cases, TIED)


def _why_undefined(own: Shares, panel: Shares, hardness: float) -> Phrase | None:
    if not len(panel):
        return NO_PANEL
    if not len(own):
        return NO_OTHER_EXPERT
    if not panel.observed.any():
        return NEVER_AGREE
    return PAIR_NEVER_AGREES if hardness == 0 and not panel.observed.all() else None


def _estimate(value: float, low: float, high: float, cases: int, method: str, floor: float = 0.0) -> Estimate:
    if cases < MIN_CASES:
        return _without_interval(value, TOO_FEW_CASES)
    return Estimate(value, max(min(low, value), floor), max(high, value), method)


def _without_interval(value: float, reason: Phrase) -> Estimate:
    return replace(Estimate.undefined(reason), value=value)


def _limits(draws: Draws, cases: int, confidence: float) -> tuple[float, float]:
    """A draw in which the figure is undefined counts against both limits."""
    ordered = np.sort(draws)
    defined = len(draws) - int(np.isnan(draws).sum())
    outside = max(int(_tail(cases, confidence) * (len(draws) + 1)) - 1, 0) - (len(draws) - defined)
    return (float(ordered[outside]), float(ordered[defined - 1 - outside])) if outside >= 0 else (-math.inf, math.inf)


@cache
def _tail(cases: int, confidence: float) -> float:
    """Hesterberg's expanded percentile (2015): with few cases, the plain one is too narrow."""
    widening = math.sqrt(few_units_inflation(max(cases, 2), confidence))
    return NormalDist().cdf(-normal_quantile(confidence) * widening)
