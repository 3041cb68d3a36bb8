"""μ, the overlap of two ranked lists."""

import numpy as np
from numpy.typing import NDArray

from konsilium.panel.settings import Overlap


def count_overlap(matches: NDArray[np.bool_], overlap: Overlap) -> NDArray[np.int16]:
    """μ for each of many k × k tables that tell which diagnosis of one list matches which of the other."""
    k = matches.shape[-1]
    tables = matches.reshape(-1, k, k)
    table, row, column = np.nonzero(tables)
    rows, columns = table * k + row, table * k + column
    if overlap == "one-to-one" and len(table) and max(np.bincount(rows).max(), np.bincount(columns).max()) > 1:
        # Matching is not transitive, so a greedy choice can fall short. All tables form one bipartite graph.
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import maximum_bipartite_matching

        graph = csr_array((np.ones(len(rows), np.int8), (rows, columns)), shape=(len(tables) * k,) * 2)
        table = np.flatnonzero(maximum_bipartite_matching(graph, perm_type="column") >= 0) // k
    return np.bincount(table, minlength=len(tables)).astype(np.int16).reshape(matches.shape[:-2])
