"""Keys for values. Two tables in memory need only quick keys; a fingerprint needs salted ones that last."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

Keys = NDArray[np.uint64]


@dataclass(frozen=True)
class Hasher:
    salt: bytes | None = None

    def cells(self, cells: pl.Series, column: str = "") -> Keys:
        """A blank gives 0."""
        if self.salt is None:
            hashed = (column + "\n" + cells).hash()
            return np.where(cells.is_null().to_numpy(), np.uint64(0), hashed.to_numpy())
        distinct = cells.drop_nulls().unique()
        keys = pl.Series(_digests((f"{column}\n{cell}".encode() for cell in distinct), self.salt))
        return cells.replace_strict(distinct, keys, default=0, return_dtype=pl.UInt64).to_numpy()

    def sealed(self, sums: Keys) -> Keys:
        """Sums of cells' keys in a form that cannot be subtracted from each other to give one cell."""
        return sums if self.salt is None else _digests(sums.astype("<u8").view("V8").tolist(), self.salt)


def _digests(items: Iterable[bytes], salt: bytes) -> Keys:
    return np.frombuffer(b"".join([hashlib.blake2b(item, digest_size=8, salt=salt).digest() for item in items]), "<u8")


@dataclass(frozen=True, eq=False)
class KeySet:
    """Distinct keys in order, with the number of rows that have each and, outside a fingerprint, the first of them."""

    keys: Keys
    counts: NDArray[np.int64]
    rows: NDArray[np.int64] | None = None

    @classmethod
    def of(cls, keys: Keys) -> Self:
        order = np.argsort(keys)
        starts = np.flatnonzero(np.diff(keys[order], prepend=np.uint64(0)))  # blanks come first, and start no run
        first = np.minimum.reduceat(order, starts) if len(starts) else starts
        return cls(keys[order[starts]], np.diff(starts, append=len(keys)), first)

    def find(self, keys: Keys) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Which of these keys are in the set, and at which place."""
        found = np.flatnonzero(pl.Series(keys).is_in(pl.Series(self.keys).implode()).to_numpy())
        return found, np.searchsorted(self.keys, keys[found])

    def rows_at(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """−1 where the row is not known."""
        return np.full(len(places), -1) if self.rows is None else self.rows[places]
