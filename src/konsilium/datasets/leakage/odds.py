"""The odds, in bits, that a text is a copy of a similar one, and not written anew in the clinic's usual words."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

_EDITED = 0.08
"""The chance that a copy departs from its original at a word."""
_SMOOTHING, _UNSEEN_WORD = 3, 0.3
_SURE_BITS, _MOST_FROM_COLUMNS = 20, 20
_ENOUGH_BITS, _MISS_COSTS_MORE_BITS = 10, 3
_CELL_KEPT, _PRIOR_PAIRS = 7 / 8, 4
_PATIENTS_AT_ONCE = 10_000
_ODD = np.uint64(0x9E3779B97F4A7C15)

Bits = NDArray[np.float64]


def wording_odds(texts: pl.Series, matches: NDArray[np.int64], earlier: pl.DataFrame) -> Bits:
    """For each text and its match among the `earlier` ones, which have a `text`, an `owner` and `holders`.

    A word counts for as much as it surprises a trigram model of the other patients' texts.
    """
    (pair, asked), (own_pair, own) = _grams(texts), _grams(earlier["text"][matches])
    shared = [
        _among(keys + pair.astype(np.uint64), own_keys + own_pair.astype(np.uint64))
        for keys, own_keys in zip(asked, own, strict=True)
    ]
    others = np.maximum(_holders(asked, earlier) - shared, 0)
    words = (earlier["text"].str.count_matches(" ", literal=True) + 3) * earlier["holders"]
    alone = (others[0] + _UNSEEN_WORD) / float(words.sum())
    anew = alone
    for count, context in zip(others[1:], others, strict=False):
        anew = np.minimum(1, (count + _SMOOTHING * anew) / (np.roll(context, 1) + _SMOOTHING))
    # An edit puts in any word, while a text written anew goes on as the clinic's texts do.
    inserted, length = np.minimum(alone, anew), np.bincount(own_pair, minlength=len(texts))[pair] - 1
    goes_on = (1 - _EDITED) * shared[1] + _EDITED / 2 * (shared[0] / length + inserted)
    comes_back = (shared[0] / np.minimum(length, 3) + inserted) / 2
    by_word = np.log2(np.where(np.roll(shared[0], 1), goes_on, comes_back) / anew)
    by_word[np.diff(pair, prepend=-1) != 0] = 0  # the mark of a text's start
    return np.asarray(np.bincount(pair, by_word, len(texts)) - np.log2(len(earlier)))


def column_odds(odds: Bits, columns: Iterable[tuple[NDArray[np.bool_], NDArray[np.bool_], float]]) -> Bits:
    """What the other cells add. Each column gives where both cells are known, where they are equal, and its bits.

    The sure pairs show how often a copy keeps a cell, and the unlikely ones how often similar texts share it anyway.
    """
    added = np.zeros(len(odds))
    for known, equal, bits in columns:
        kept, by_chance = (
            (equal[known & pairs].sum() + _PRIOR_PAIRS * prior) / ((known & pairs).sum() + _PRIOR_PAIRS)
            for pairs, prior in ((odds >= _SURE_BITS, _CELL_KEPT), (odds < 0, 2**-bits))
        )
        if kept > (by_chance := max(by_chance, 2**-bits)):
            added += known * np.log2(np.where(equal, kept / by_chance, (1 - kept) / (1 - by_chance)))
    return added.clip(-_MOST_FROM_COLUMNS, _MOST_FROM_COLUMNS)


def least_odds(odds: Bits, texts: int) -> float:
    """A doubtful text is likelier to be a copy in a set where many others surely are.

    The prior counts twice, since words are not independent and their odds are overstated.
    """
    sure = int((odds >= _SURE_BITS).sum())
    return min(_ENOUGH_BITS, 2 * float(np.log2((texts - sure + 1) / (sure + 1))) - _MISS_COSTS_MORE_BITS)


def _grams(texts: pl.Series) -> tuple[NDArray[np.int64], list[NDArray[np.uint64]]]:
    """For each word, its text and the keys of the runs of one, two and three words that end in it."""
    words = ("^ " + texts + " $").str.split(" ")
    text = np.repeat(np.arange(len(texts)), words.list.len().to_numpy())
    keys = [words.explode().hash().to_numpy()]
    for _ in range(2):
        keys.append(keys[0] + np.where(np.diff(text, prepend=-1) == 0, np.roll(keys[-1], 1) * _ODD, np.uint64(0)))
    return text, keys


def _among(keys: NDArray[np.uint64], others: NDArray[np.uint64]) -> NDArray[np.bool_]:
    return pl.Series(keys).is_in(pl.Series(others).implode()).to_numpy()


def _holders(asked: list[NDArray[np.uint64]], earlier: pl.DataFrame) -> NDArray[np.int64]:
    """How many patients' texts have each key."""
    wanted = [pl.Series("key", keys).unique().to_frame() for keys in asked]
    found: list[list[pl.DataFrame]] = [[] for _ in asked]
    for _, part in earlier.group_by(pl.col("owner").rank("dense") // _PATIENTS_AT_ONCE):
        text, known = _grams(part["text"])
        patients = part.select(pl.col("owner").cast(pl.UInt64), "holders")[text]
        for counts, keys, own_keys in zip(found, wanted, known, strict=True):
            held = patients.with_columns(key=own_keys).join(keys, "key", how="semi", maintain_order="left")
            held = held.filter((pl.col("key") + pl.col("owner")).is_first_distinct())
            counts.append(held.group_by("key").agg(pl.col("holders").sum()))
    totals = (pl.concat(counts).group_by("key").sum() for counts in found)
    return np.array(
        [
            pl.Series(keys).replace_strict(total["key"], total["holders"], default=0, return_dtype=pl.Int64)
            for keys, total in zip(asked, totals, strict=True)
        ]
    )
