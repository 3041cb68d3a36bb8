"""The agreement of a group of pairs, and the mean, maximum and minimum that RPAD and RRAD take from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Draws = NDArray[np.float64]

TIE_WIDTH = 3.0
"""In standard errors: a pair this close to the extreme one could be tied with it."""


class Level(NamedTuple):
    value: float
    draws: Draws
    tied_errors: Draws
    """The draws' errors if the pairs near the extreme were tied with it, which is when noise moves it most."""

    def blend(self, mean: "Level", hardness: float) -> "Level":
        return Level(
            (1 - hardness) * self.value + hardness * mean.value,
            (1 - hardness) * self.draws + hardness * mean.draws,
            (1 - hardness) * self.tied_errors + hardness * mean.tied_errors,
        )


@dataclass(frozen=True)
class Shares:
    observed: NDArray[np.float64]
    """By pair."""
    drawn: Draws
    """By draw and pair; NaN where a draw holds none of the pair's cases."""
    cases: int

    def __len__(self) -> int:
        return len(self.observed)

    @cached_property
    def mean(self) -> Level:
        draws = mean_of_present(self.drawn, axis=1)
        value = float(self.observed.mean())
        return Level(value, draws, draws - value)

    @cached_property
    def highest(self) -> Level:
        return _maximum(self.observed, self.drawn)

    @cached_property
    def lowest(self) -> Level:
        value, draws, tied = _maximum(-self.observed, -self.drawn)
        return Level(-value, -draws, -tied)


def mean_of_present(values: Draws, axis: int) -> Draws:
    """As `np.nanmean`, without a warning where there is nothing to average."""
    with np.errstate(invalid="ignore"):
        mean: Draws = np.nansum(values, axis=axis) / (~np.isnan(values)).sum(axis=axis)
    return mean


def _maximum(observed: NDArray[np.float64], drawn: Draws) -> Level:
    leader = int(observed.argmax())
    errors = drawn - observed
    gap_errors = np.sqrt(mean_of_present((errors - errors[:, [leader]]) ** 2, axis=0))
    sure_gaps = np.fmax(observed[leader] - observed - TIE_WIDTH * gap_errors, 0)
    tied = np.fmax.reduce(errors - sure_gaps, axis=1)
    return Level(float(observed[leader]), np.fmax.reduce(drawn, axis=1), tied)
