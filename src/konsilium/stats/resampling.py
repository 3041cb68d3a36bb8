"""Seeded bootstrap draws. The same size and seed give the same draws, so results can be compared in pairs."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
_BLOCK = 2**16  # draws made at once: few enough to stay in the processor's cache


def resample_indices(size: int, resamples: int = RESAMPLES, seed: int = 0) -> Iterator[NDArray[np.int64]]:
    """Blocks with a row per resample, each row `size` indices drawn with replacement."""
    generator = np.random.default_rng(seed)
    rows = max(1, _BLOCK // size)
    for done in range(0, resamples, rows):
        yield generator.integers(size, size=(min(rows, resamples - done), size))


def tally_rows(indices: NDArray[np.int64], size: int) -> NDArray[np.int64]:
    """How often each of 0 … size − 1 stands in each row. Overwrites `indices`."""
    rows = len(indices)
    indices += np.arange(rows)[:, None] * size
    return np.bincount(indices.ravel(), minlength=rows * size).reshape(rows, size)


def resample_counts(size: int, resamples: int = RESAMPLES, seed: int = 0) -> Iterator[NDArray[np.int64]]:
    """Blocks with a row per resample, holding how often each case was drawn."""
    for indices in resample_indices(size, resamples, seed):
        yield tally_rows(indices, size)


def percentile_limits(
    draws: NDArray[np.float64], confidence: float = 0.95
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Percentile limits along the first axis, leaving out undefined draws.

    Each limit is one of the draws, so infinite draws do no harm.
    """
    ordered = np.sort(draws, axis=0)  # NaN sorts last
    last = np.maximum(np.count_nonzero(~np.isnan(draws), axis=0, keepdims=True) - 1, 0)
    tail = np.floor(last * (1 - confidence) / 2 + 1e-9).astype(np.int64)
    return np.take_along_axis(ordered, tail, axis=0)[0], np.take_along_axis(ordered, last - tail, axis=0)[0]
