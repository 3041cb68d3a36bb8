"""The same record under another id. Equal rows are evidence only where chance does not explain them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from numpy.typing import NDArray

from konsilium.datasets.leakage.hashing import Hasher, Keys, KeySet
from konsilium.datasets.leakage.texts import CROWD

_COLUMN_GROUPS = 10
_VARIED_BITS = 3
_BEYOND_DOUBT = 1e-3
_UNLIKELY = 0.05
_COST_OF_A_DIFFERENCE = 3.0
"""In bits: a copy is taken to differ from its original in one cell of eight."""

Rows = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class View:
    """The earlier set's rows, seen through some of its columns."""

    columns: tuple[str, ...]
    left_out: int
    rows: KeySet
    twins: float
    """The share of its rows that equal another row of the same set here: how often a fresh row would."""

    @classmethod
    def of(cls, cells: Mapping[str, Keys], columns: Sequence[str], hasher: Hasher, whole: Self | None = None) -> Self:
        rows = KeySet.of(_row_keys(cells, columns, hasher))
        total = max(1, int(rows.counts.sum()))
        if whole is None:
            return cls(tuple(columns), 0, rows, float(rows.counts[rows.counts > 1].sum() / total))
        merged = max(0, len(whole.rows.keys) - len(rows.keys))
        return cls(tuple(columns), len(whole.columns) - len(columns), rows, min(1.0, whole.twins + 2 * merged / total))


def views_of(
    cells: Mapping[str, Keys], hasher: Hasher, groups_left_out: int, also: Sequence[str] = ()
) -> Iterator[View]:
    """All the columns, then all but a few, for a copy in which a label or a date was changed."""
    columns = sorted(cells)
    if not columns:
        return
    yield (whole := View.of(cells, columns, hasher))
    groups = [set(columns[start::_COLUMN_GROUPS]) for start in range(min(_COLUMN_GROUPS, len(columns)))]
    choices = [set().union(*few) for size in range(1, groups_left_out + 1) for few in combinations(groups, size)]
    for left_out in [*choices, set(columns) - set(also or columns)]:
        kept = [column for column in columns if column not in left_out]
        if left_out and len(kept) >= max(2, 2 * len(left_out) * (left_out in choices)):
            yield View.of(cells, kept, hasher, whole)


@dataclass(frozen=True)
class EqualRows:
    rows: Rows
    matches: Rows
    by_chance: Rows
    """Equal rows that prove nothing."""


def find_equal_rows(
    cells: Mapping[str, Keys], view: View, bits: Mapping[str, float], hasher: Hasher, views: int
) -> EqualRows:
    """`views` is how many views are searched, since each is one more chance of a coincidence."""
    found, places = view.rows.find(_row_keys(cells, view.columns, hasher))
    if not len(found):
        return EqualRows(found, found, found)
    size, counts = int(view.rows.counts.sum()), view.rows.counts[places]

    def expected_matches(columns: Sequence[str]) -> NDArray[np.float64]:
        known = sum((bits[column] * (cells[column] != 0) for column in columns), np.zeros(len(cells[view.columns[0]])))
        return np.minimum(1, size * 2.0**-known)

    chances = expected_matches(view.columns)
    looks = views if view.left_out else 1
    # Columns with few values often go together, as symptoms do, so they cannot put a match beyond doubt.
    varied = expected_matches([column for column in view.columns if bits[column] >= _VARIED_BITS])
    certain = (varied[found] * len(chances) * looks < _BEYOND_DOUBT) & (counts < max(CROWD, size / 100))
    # Rows that are nearly blank would hide the others.
    telling = chances < 1
    alone = telling[found] & (counts == 1)
    expected = max(float(chances[telling].sum()), view.twins * int(telling.sum()))
    leaked = certain | (alone & beyond_chance(int(alone.sum()), expected, looks))
    return EqualRows(found[leaked], view.rows.rows_at(places[leaked]), found[~leaked])


def beyond_chance(observed: int, expected: float, looks: int = 1) -> bool:
    """Whether even one coincidence is unlikely, or there are so many matches that most cannot be coincidences."""
    if expected * looks < _UNLIKELY:
        return True
    if observed < 3 * expected:
        return False
    from scipy.special import gammainc

    return bool(gammainc(observed, expected) * looks < 1e-3)  # the Poisson tail


def agree(
    ours: Mapping[str, Keys], theirs: Mapping[str, Keys], bits: Mapping[str, float], pairs: int
) -> NDArray[np.bool_]:
    """Which pairs of rows with one id have cells so alike that they are one record. The rows are given side by side."""
    evidence, differences, agreements = np.zeros((3, pairs))
    for column, cells in ours.items():
        known = (cells != 0) & (theirs[column] != 0)
        same = known & (cells == theirs[column])
        evidence += bits[column] * same
        agreements += same
        differences += known & ~same
    alike = (agreements >= differences) & (agreements >= min(2, len(ours)))
    strong = alike & (2.0 ** (_COST_OF_A_DIFFERENCE * differences - evidence) * pairs < _UNLIKELY / 5)
    identical = alike & (differences == 0) & (agreements > 0)
    expected = pairs * 2.0 ** -sum(bits[name] for name in ours)
    return np.asarray(strong | (identical & beyond_chance(int(identical.sum()), expected, looks=5)))


def _row_keys(cells: Mapping[str, Keys], columns: Sequence[str], hasher: Hasher) -> Keys:
    sums = cells[columns[0]].copy()
    for column in columns[1:]:
        sums += cells[column]
    return np.where(sums == 0, np.uint64(0), hasher.sealed(sums))
