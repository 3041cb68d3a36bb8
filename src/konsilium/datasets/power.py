"""How many cases of a class an interval or a claim needs. The formulas are in docs/methods/datasets.md."""

import math
from bisect import bisect_left
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from konsilium.accuracy.rounding import NOISE
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.stats.auc import hanley_mcneil_variance
from konsilium.stats.confidence import normal_quantile
from konsilium.stats.proportions import ProportionMethod, proportion_limits

MAX_CLASS_SIZE = 200_000
_LEAST_FOR_AUC = 10
_TOO_MANY = Phrase(
    "More than {:,} cases of a class would be needed. Ask for a wider interval, or a claim further from the expected.",
    "Потребовалось бы больше {:,} случаев одного класса. Задайте интервал шире или заявляемое значение дальше от "
    "ожидаемого.",
).format(MAX_CLASS_SIZE)


def normal_size(expected: float, half_width: float, confidence: float) -> float:
    """Buderer's (1996) size of a class, from the normal approximation."""
    return (normal_quantile(confidence) / half_width) ** 2 * expected * (1 - expected)


def size_for_width(expected: float, half_width: float, confidence: float, method: ProportionMethod) -> int:
    """The least size at which the interval about the expected share is at most twice `half_width` wide."""
    sizes = np.arange(1, _search_limit(normal_size(expected, half_width, confidence) + 4 / half_width))

    def narrow(size: int) -> bool:
        low, high = proportion_limits(expected * size, size, confidence, method)
        return bool(high - low <= 2 * half_width)

    return bisect_left(sizes, True, key=narrow) + 1


class ClaimSize(NamedTuple):
    first: int
    """The least size that has the power. A few more cases can lose it again, since counts are whole."""
    stable: int
    """The size from which every larger one has it."""


def size_for_claim(
    declared: float, expected: float, power: float, confidence: float, method: ProportionMethod
) -> ClaimSize:
    spread = normal_quantile(confidence) * math.sqrt(declared * (1 - declared))
    spread += NormalDist().inv_cdf(power) * math.sqrt(expected * (1 - expected))
    sizes = np.arange(1, _search_limit((spread / (expected - declared)) ** 2 + 4 / (expected - declared)))
    enough = claim_power(sizes, declared, expected, confidence, method) >= power
    return ClaimSize(int(sizes[enough][0]), int(sizes[~enough].max(initial=0)) + 1)


def successes_needed(
    sizes: NDArray[np.int64], declared: float, confidence: float, method: ProportionMethod
) -> NDArray[np.int64]:
    """The fewest right answers at which the verdict says «confirmed»; size + 1 where no number does."""
    wilson = sizes * declared + normal_quantile(confidence) * np.sqrt(sizes * declared * (1 - declared))
    needed = np.clip(np.floor(wilson).astype(np.int64) - 2, 1, sizes + 1)
    unsettled = np.flatnonzero(needed <= sizes)
    while len(unsettled):
        low, _ = proportion_limits(needed[unsettled], sizes[unsettled], confidence, method)
        unsettled = unsettled[low < declared - NOISE]
        needed[unsettled] += 1
        unsettled = unsettled[needed[unsettled] <= sizes[unsettled]]
    return needed


def claim_power(
    sizes: NDArray[np.int64], declared: float, expected: float, confidence: float, method: ProportionMethod
) -> NDArray[np.float64]:
    """The exact chance that the interval's lower limit reaches the declared value."""
    from scipy.special import bdtrc

    return np.asarray(bdtrc(successes_needed(sizes, declared, confidence, method) - 1, sizes, expected))


def obuchowski_size(minimum: float, expected: float, ratio: float, power: float, confidence: float) -> float:
    """Positive cases for a test of AUC by Obuchowski et al. (2004), with `ratio` negatives to each."""
    spread = normal_quantile(confidence) * math.sqrt(_auc_variance(minimum, ratio))
    spread += NormalDist().inv_cdf(power) * math.sqrt(_auc_variance(expected, ratio))
    return (spread / (expected - minimum)) ** 2


def logit_size(minimum: float, expected: float, ratio: float, power: float, confidence: float) -> int:
    """Positive cases at which the lower limit of AUC's interval on the logit scale exceeds the minimum."""
    distance = math.log(expected / (1 - expected) * (1 - minimum) / minimum) * expected * (1 - expected)
    most = (distance / (normal_quantile(confidence) + NormalDist().inv_cdf(power))) ** 2
    sizes = range(math.ceil(_LEAST_FOR_AUC / min(1, ratio)), MAX_CLASS_SIZE)
    place = bisect_left(sizes, True, key=lambda size: hanley_mcneil_variance(expected, size, size * ratio) <= most)
    if place == len(sizes):
        raise InputError(_TOO_MANY)
    return sizes[place]


def _auc_variance(area: float, ratio: float) -> float:
    """Times the number of positive cases, under the binormal model, with the article's rounded constants."""
    a = NormalDist().inv_cdf(area) * 1.414
    return 0.0099 * math.exp(-(a**2) / 2) * (5 * a**2 + 8 + (a**2 + 8) / ratio)


def _search_limit(approximate: float) -> int:
    if approximate > MAX_CLASS_SIZE:
        raise InputError(_TOO_MANY)
    return int(1.3 * approximate) + 100
