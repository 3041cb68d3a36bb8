"""Intervals for one proportion. Counts may be fractional, as effective sample sizes are."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from konsilium.language import Phrase
from konsilium.stats.confidence import normal_quantile
from konsilium.stats.estimate import Estimate

ProportionMethod = Literal["wilson", "clopper-pearson"]

METHOD_NAMES: dict[ProportionMethod, Phrase] = {
    "wilson": Phrase("Wilson", "метод Уилсона"),
    "clopper-pearson": Phrase("Clopper–Pearson", "метод Клоппера — Пирсона"),
}


def proportion_limits(
    successes: ArrayLike, total: ArrayLike, confidence: float = 0.95, method: ProportionMethod = "wilson"
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    x, n = np.asarray(successes, dtype=np.float64), np.asarray(total, dtype=np.float64)
    if method == "wilson":
        z = normal_quantile(confidence)
        centre, half = x + z * z / 2, z * np.sqrt(x * (n - x) / n + z * z / 4)
        low, high = (centre - half) / (n + z * z), (centre + half) / (n + z * z)
    else:
        from scipy.special import betaincinv

        tail = (1 - confidence) / 2
        low, high = np.array([betaincinv(x, n - x + 1, tail), betaincinv(x + 1, n - x, 1 - tail)])
    return np.where(x == 0, 0.0, low), np.where(x == n, 1.0, high)


def proportion(
    successes: float, total: float, confidence: float = 0.95, method: ProportionMethod = "wilson"
) -> Estimate:
    if total == 0:
        return Estimate.undefined(Phrase("no cases", "нет случаев"))
    low, high = proportion_limits(successes, total, confidence, method)
    return Estimate(float(successes / total), float(low), float(high), METHOD_NAMES[method])
