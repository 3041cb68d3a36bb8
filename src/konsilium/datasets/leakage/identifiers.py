"""When a shared id means something. Two files that both count their rows from 1 share every id and no case."""

import math

import numpy as np
import polars as pl
from numpy.typing import NDArray

_SAMPLE = 2000
_LONGEST = 64
_MARGIN_BITS = 7


def id_bits(ids: pl.Series) -> float:
    """The size of the space that the ids come from: log₂ n for a count of n rows, and 122 for UUIDs."""
    distinct = ids.drop_nulls().unique(maintain_order=True)
    sample = distinct.gather_every(1 + len(distinct) // _SAMPLE).str.tail(_LONGEST)
    numbers = sample.str.extract(r"^\D*(\d{1,18})$").cast(pl.Int64).to_numpy()
    if not np.isnan(numbers).any():
        # The usual step, and not the range, which a few ids of another series would stretch.
        steps = np.diff(np.unique(numbers))
        return math.log2(len(sample) * float(np.median(steps))) if len(steps) else 0.0
    characters = np.array(sample.str.reverse().to_list()).view(np.uint32).reshape(len(sample), -1)
    shares = (np.unique(place, return_counts=True)[1] / len(sample) for place in characters.T)
    return float(-sum(share @ np.log2(share) for share in shares))


def telling(ids: pl.Series, shared: NDArray[np.int64], other_bits: float, other_count: int) -> NDArray[np.bool_]:
    """Which shared ids are evidence alone: those too random to collide, or of a series that this set does not use."""
    if min(id_bits(ids), other_bits) >= math.log2(len(ids) * other_count) + _MARGIN_BITS:
        return np.ones(len(shared), np.bool_)
    series = ids.str.replace_all(r"\d+", "#")
    own = series.clone().scatter(shared, None).drop_nulls()
    # Ids that follow no one pattern have no series to be foreign to.
    if own.is_empty() or own.unique_counts().to_numpy().max() < len(ids) / 2:
        return np.zeros(len(shared), np.bool_)
    return ~series[shared].is_in(own.unique().implode()).to_numpy()
