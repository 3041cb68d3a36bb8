"""A cumulative sum whose limit is set anew at each look, so that a false alarm has a stated chance at any volume.

The limit comes from the exact distribution of the sum when the declared value just holds.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, ndtr

_GRID = 0.02
_TUNED_FALL = 0.1
_TUNED_ERRORS = 1.5
"""The sum is tuned to a fall of 10 points or, where a period is large, of this many standard errors."""


class Step(NamedTuple):
    """What a period adds to the sum, in units of the grid, and the chances of each amount had nothing changed."""

    observed: int
    lowest: int
    chances: NDArray[np.float64]


def binomial_step(misses: int, total: int, allowed: float) -> Step | None:
    if not total:
        return None
    rate = min(max(allowed, 1e-9), 0.999)
    worse, spread = min(rate + _TUNED_FALL, (1 + rate) / 2), math.sqrt(total * rate * (1 - rate))
    weight = min(math.log(worse / (1 - worse) / (rate / (1 - rate))), _TUNED_ERRORS / spread)
    allowance = total * math.log1p(rate * math.expm1(weight))
    reach = 8 * spread + 12
    counts = np.arange(max(0, int(total * rate - reach)), min(total, int(total * rate + reach)) + 1)
    chances = np.diff(bdtr(counts, total, rate), prepend=0).astype(np.float64)
    return _on_the_grid(weight * misses - allowance, weight * counts - allowance, chances)


def normal_step(shortfall: float) -> Step:
    """For a metric that is no simple share: `shortfall` is in standard errors."""
    values = np.arange(-8, 8, _GRID)
    return _on_the_grid(shortfall - 0.5, values - 0.5, np.diff(ndtr(values + _GRID / 2), prepend=0))


def _on_the_grid(observed: float, amounts: NDArray[np.float64], chances: NDArray[np.float64]) -> Step:
    cells = np.rint(amounts / _GRID).astype(np.int64)
    return Step(round(observed / _GRID), int(cells[0]), np.bincount(cells - cells[0], chances).astype(np.float64))


def alarms(steps: Iterable[Step | None], risk: float) -> list[bool]:
    """Whether each look raises an alarm. With none before it, the chance of a false one is at most `risk`."""
    state: NDArray[np.float64] = np.ones(1)
    total, raised = 0, []
    for step in steps:
        if step is None:
            raised.append(False)
            continue
        moved = np.convolve(state, step.chances)
        state = np.bincount(np.maximum(np.arange(len(moved)) + step.lowest, 0), moved).astype(np.float64)
        limit = int(np.count_nonzero(np.cumsum(state[::-1]) > risk))
        state = state[:limit] / state[:limit].sum()
        total = max(0, total + step.observed)
        raised.append(total >= limit and step.observed > 0)
        total = min(total, limit)  # so that the alarm ends soon after its cause does
    return raised
