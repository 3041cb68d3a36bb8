"""μ, the overlap of two ranked lists."""

import numpy as np
from numpy.typing import NDArray

from konsilium.panel.settings import Overlap


def count_overlap(matches: NDArray[np.bool_], overlap: Overlap) -> NDArray[np.int16]:
    """μ for each of many k × k tables that tell which diagnosis of one list matches which of the other."""
    k = matches.shape[-1]
    tables = matches.reshape(-1, k, k)
    sizes = np.bincount(np.nonzero(tables)[0], minlength=len(tables))
    if overlap == "one-to-one":
        shared = np.flatnonzero(sizes > 1)
        sizes[shared] = _largest_matchings(tables[shared])
    return sizes.astype(np.int16).reshape(matches.shape[:-2])


def _largest_matchings(tables: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Matching is not transitive, so a greedy choice can fall short."""
    rows, columns = tables.any(axis=2).sum(axis=1), tables.any(axis=1).sum(axis=1)
    sizes: NDArray[np.int64] = np.minimum(rows, columns)
    # This bound is reached if it is under 3, or if in one list no diagnosis has two matches.
    for unsure in np.flatnonzero((sizes > 2) & (tables.sum(axis=(1, 2)) > np.maximum(rows, columns))):
        sizes[unsure] = _largest_matching(tables[unsure].tolist())
    return sizes


def _largest_matching(table: list[list[bool]]) -> int:
    """Kuhn's algorithm. So few tables need it that importing scipy's would take longer."""
    holders: dict[int, int] = {}

    def place(row: int, tried: set[int]) -> bool:
        for column, matches in enumerate(table[row]):
            if matches and column not in tried:
                tried.add(column)
                if column not in holders or place(holders[column], tried):
                    holders[column] = row
                    return True
        return False

    return sum(place(row, set()) for row in range(len(table)))
