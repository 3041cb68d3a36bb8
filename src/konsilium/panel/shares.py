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
        return self._extreme(np.fmax, int(self.observed.argmax()))

    @cached_property
    def lowest(self) -> Level:
        return self._extreme(np.fmin, int(self.observed.argmin()))

    def _extreme(self, pick: np.ufunc, leader: int) -> Level:
        """Works in one array: with 30 experts, fresh memory costs more than the arithmetic."""
        gaps = self.observed - self.observed[leader]
        work = self.drawn - self.drawn[:, [leader]]
        work -= gaps
        gap_errors = np.sqrt(mean_of_present(np.square(work, out=work), axis=0))
        sure_gaps = np.sign(gaps) * np.fmax(np.abs(gaps) - TIE_WIDTH * gap_errors, 0)
        tied = pick.reduce(np.subtract(self.drawn, self.observed - sure_gaps, out=work), axis=1)
        return Level(float(self.observed[leader]), pick.reduce(self.drawn, axis=1), tied)


def mean_of_present(values: Draws, axis: int) -> Draws:
    """As `np.nanmean`, without a warning where there is nothing to average."""
    mean: Draws = values.sum(axis=axis) / values.shape[axis]
    if np.isnan(mean).any():
        with np.errstate(invalid="ignore"):
            mean = np.nansum(values, axis=axis) / (~np.isnan(values)).sum(axis=axis)
    return mean
