"""Rounding for display that never contradicts a verdict: 0.8496 is not shown as 0.850 beside a missed 0.85."""

import math
from collections.abc import Sequence

from konsilium.language import Phrase
from konsilium.stats.estimate import Estimate

NOISE = 1e-13
"""Error of the arithmetic, which must not turn 0.85 into a miss of 0.85."""
_DIGITS = range(3, 15)


def _keeps_sides(number: float, digits: int, limits: Sequence[float]) -> bool:
    rounded = round(number, digits)
    return all(
        abs(rounded - limit) <= NOISE if abs(number - limit) <= NOISE else (rounded - limit) * (number - limit) > 0
        for limit in limits
    )


def value_digits(value: float, limits: Sequence[float]) -> int:
    """The fewest decimals, from three, that leave the value on its own side of each limit."""
    return next((digits for digits in _DIGITS if _keeps_sides(value, digits, limits)), _DIGITS[-1])


def shown(value: float, limits: Sequence[float]) -> Phrase:
    return Phrase("{:.{}f}", "{:.{}f}").format(value, value_digits(value, limits))


def telling_digits(estimate: Estimate, limits: Sequence[float] = ()) -> int:
    """Decimals that keep an estimate on its side of each limit, short of a perfect 1, and of some width."""
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None or low is None or high is None:
        return _DIGITS[0]

    def telling(digits: int) -> bool:
        sides = _keeps_sides(value, digits, [*limits, 1]) and all(_keeps_sides(n, digits, limits) for n in (low, high))
        return sides and round(low, digits) < round(high, digits)

    return next(filter(telling, _DIGITS), _DIGITS[-1])


def describe(estimate: Estimate, limits: Sequence[float] = ()) -> Phrase:
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return Phrase("undefined: {}", "не определено: {}").format(estimate.reason)
    digits = telling_digits(estimate, limits)
    numbers = (
        "∞" if number == math.inf else Phrase("{:.{}f}", "{:.{}f}").format(number, digits)
        for number in (estimate.value, estimate.low, estimate.high)
    )
    return Phrase("{} ({}–{})", "{} ({}–{})").format(*numbers)
