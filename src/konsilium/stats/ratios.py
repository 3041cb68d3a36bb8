"""The ratio of two independent proportions, with the score interval of Koopman (1984)."""

import math

from konsilium.stats.confidence import normal_quantile
from konsilium.stats.roots import boundary

_LOG_RANGE = 60.0


def koopman_limits(x1: float, n1: float, x2: float, n2: float, confidence: float = 0.95) -> tuple[float, float]:
    """Limits of (x1/n1) / (x2/n2). They hold at zero counts: 0 when x1 is 0, infinity when x2 is."""
    critical = normal_quantile(confidence) ** 2

    def accepted(log_ratio: float) -> bool:
        ratio = math.exp(log_ratio)
        # The likeliest pair of proportions with this ratio: the smaller root of a quadratic, in its stable form.
        first, second = ratio * (n1 + x2), x1 + n2
        root = math.sqrt((first - second) ** 2 + 4 * ratio * (n1 - x1) * (n2 - x2))
        p2 = 2 * (x1 + x2) / (first + second + root)
        p1 = ratio * p2
        variance = p1 * (1 - p1) / n1 + ratio**2 * p2 * (1 - p2) / n2
        return (x1 / n1 - ratio * x2 / n2) ** 2 <= critical * variance

    centre = -_LOG_RANGE if x1 == 0 else _LOG_RANGE if x2 == 0 else math.log(x1 / n1 * n2 / x2)
    low = math.exp(boundary(accepted, centre, -_LOG_RANGE)) if x1 else 0.0
    high = math.exp(boundary(accepted, centre, _LOG_RANGE)) if x2 else math.inf
    return low, high
