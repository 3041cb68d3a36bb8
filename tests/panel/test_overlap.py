import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from konsilium.panel.overlap import count_overlap


@pytest.mark.parametrize("k", [1, 2, 3, 5, 12])
def test_the_overlap_is_the_largest_matching_that_scipy_finds(k):
    random = np.random.default_rng(k)
    tables = random.random((600, k, k)) < random.random((600, 1, 1)) * min(1, 3 / k)
    expected = [(maximum_bipartite_matching(csr_array(table)) >= 0).sum() for table in tables]
    assert count_overlap(tables, "one-to-one").tolist() == expected
    assert count_overlap(tables, "pairs").tolist() == tables.sum(axis=(1, 2)).tolist()
