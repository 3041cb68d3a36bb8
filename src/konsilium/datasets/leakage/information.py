"""How much it tells, in bits, that two rows agree in a column: −log₂ of the chance that they do."""

import math
from collections.abc import Mapping
from itertools import combinations_with_replacement

import numpy as np

from konsilium.datasets.leakage.hashing import Keys, KeySet

_SAMPLE = 5000
_MOST_COLUMNS = 24
_LEAST_AGREEMENTS = 3


def column_bits(keys: Keys) -> float:
    counts = KeySet.of(keys).counts.astype(np.float64)
    total = counts.sum()
    return -math.log2((counts @ (counts - 1) + 1) / (total * (total - 1) + 1))


def without_dependence(cells: Mapping[str, Keys], bits: Mapping[str, float]) -> dict[str, float]:
    """Each column's bits beyond what one or two others already tell: given height and weight, BMI adds nothing."""
    names = sorted(bits, key=lambda name: (bits[name], name))[-_MOST_COLUMNS:]
    if len(names) < 2:
        return dict(bits)
    step = 1 + len(cells[names[0]]) // _SAMPLE
    rows = np.column_stack([cells[name][::step] for name in names])
    if len(names) > 3:  # repeated rows would make every column seem to follow from any other
        rows = rows[np.unique(rows.sum(axis=1), return_index=True)[1]]
    least = np.array([bits[name] for name in names])
    usual = 2.0**-least
    for first, second in combinations_with_replacement(range(len(names) - 1), 2):
        keys = np.where(rows[:, first] != 0, rows[:, first] + rows[:, second], 0)
        order = np.argsort(keys, kind="stable")
        alike = np.flatnonzero((np.diff(keys[order]) == 0) & (keys[order][1:] != 0))
        ours, theirs = rows[order[alike]], rows[order[alike + 1]]
        agreements = ((ours == theirs) & (ours != 0)).sum(axis=0)
        dependent = (agreements >= _LEAST_AGREEMENTS + 3 * usual * len(alike)) & (np.arange(len(names)) > second)
        least[dependent] = np.minimum(least[dependent], np.log2(len(alike) / agreements[dependent]))
    return {**bits, **dict(zip(names, least.tolist(), strict=True))}
