"""What is kept of an earlier set in order to recognise its cases, from its table or from its fingerprint."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from konsilium.datasets.leakage.cells import Cells
from konsilium.datasets.leakage.hashing import Hasher, Keys, KeySet
from konsilium.datasets.leakage.identifiers import id_bits
from konsilium.datasets.leakage.information import column_bits, without_dependence
from konsilium.datasets.leakage.records import View, views_of
from konsilium.datasets.leakage.texts import TextIndex

_FEW_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Traces:
    name: str
    sha256: str
    cases: int
    hasher: Hasher
    keys: Mapping[str, KeySet]
    """Of `id` and `patient`, where the set has them."""
    key_bits: Mapping[str, float]
    bits: Mapping[str, float]
    """By column: what it tells that two rows agree there."""
    views: Sequence[View]
    texts: TextIndex | None
    source: Cells | None = None
    """None for a fingerprint, as are the cells."""
    cells: Mapping[str, Keys] | None = None

    @classmethod
    def of(
        cls, name: str, sha256: str, source: Cells, columns: Collection[str], hasher: Hasher, inputs: Sequence[str] = ()
    ) -> Self:
        given = {"id": source.ids, "patient": source.patients}
        named: dict[str, pl.Series] = {role: keys for role, keys in given.items() if keys is not None}
        cells = hash_cells(source, columns, hasher)
        # Each column that a fingerprint leaves out is one less to guess.
        views = list(views_of(cells, hasher, 2 if hasher.salt is None else 1, inputs))
        return cls(
            name,
            sha256,
            len(source.table),
            hasher,
            {role: KeySet.of(hasher.cells(keys)) for role, keys in named.items()},
            {role: id_bits(keys) for role, keys in named.items()},
            without_dependence(cells, {column: _bits(source, column, keys) for column, keys in cells.items()}),
            views,
            TextIndex.of(source.distinct_texts) if len(source.texts) else None,
            source,
            cells,
        )


def _bits(source: Cells, name: str, keys: Keys) -> float:
    """Where no two rows agree, their count says little, and the digits say more."""
    bits, rows = column_bits(keys), int((keys != 0).sum())
    if 1 < rows < _FEW_ROWS and len(set(keys[keys != 0].tolist())) == rows and source.content[name] not in source.prose:
        return max(bits, id_bits(source.spelled(name)))
    return bits


def hash_cells(source: Cells, columns: Iterable[str], hasher: Hasher) -> dict[str, Keys]:
    return {name: hasher.cells(source.spelled(name), name) for name in columns if name in source.content}
