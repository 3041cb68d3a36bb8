"""Texts as sets of five-character fragments, and the MinHash sketches that find similar sets without comparing all."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

WIDTH = 5
BITS = 22
"""Fragments are counted in a table of this many bits."""
BANDS, ROWS = 64, 3
"""Two sets with Jaccard index J share each band of their sketches with probability J ** ROWS."""

_BLOCK_CHARACTERS = 2**16  # small enough for the processor's cache
_LOOKALIKES = dict(zip("ёaeopcyxkmthb", "еаеорсухкмтнв", strict=True))
_EMPTY = np.iinfo(np.uint32).max
_ODD = np.array([0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F], np.uint32)

Fragments = NDArray[np.uint32]


def normalise(texts: pl.Series) -> pl.Series:
    """Without letter case, punctuation, spacing and the difference between Latin and Cyrillic lookalikes."""
    folded = texts.str.to_lowercase().str.replace_all(r"[\p{M}\p{Cf}]", "")
    return (
        folded.str.replace_all(r"[^\p{L}\p{N}]{2,}|[^\p{L}\p{N} ]", " ").str.strip_chars().str.replace_many(_LOOKALIKES)
    )


def blocks(texts: pl.Series) -> Iterator[tuple[slice, NDArray[np.intp], Fragments]]:
    """For each run of texts: its place, and every fragment in it beside the number of its text within the run."""
    lengths = texts.str.len_chars().to_numpy().astype(np.intp)
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // _BLOCK_CHARACTERS)) + 1
    for start, stop in zip([0, *cuts.tolist()], [*cuts.tolist(), len(texts)], strict=True):
        letters = np.frombuffer("".join(texts[start:stop].to_list()).encode("utf-32-le"), np.uint32)
        owners = np.repeat(np.arange(stop - start), lengths[start:stop])
        count = max(0, len(letters) - WIDTH + 1)
        hashes = np.zeros(count, np.uint32)
        for offset in range(WIDTH):
            hashes += letters[offset : offset + count]
            hashes *= _ODD[0]
        inside = owners[:count] == owners[WIDTH - 1 :]
        yield slice(start, stop), owners[:count][inside], _mixed(hashes[inside], _ODD[1])


def slots(fragments: Fragments) -> Fragments:
    return fragments >> np.uint32(32 - BITS)


def distinct_slots(texts: pl.Series) -> Iterator[tuple[slice, NDArray[np.int64]]]:
    """For each run of texts, the sorted keys `text << BITS | slot`, each once."""
    for place, owners, fragments in blocks(texts):
        keys = np.sort(owners.astype(np.int64) << BITS | slots(fragments))
        yield place, keys[np.diff(keys, prepend=-1) != 0]


def sketch(texts: pl.Series, boilerplate: NDArray[np.uint32]) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """The bands of each text, and how many of its fragments lie outside the boilerplate's slots."""
    kept = np.ones(2**BITS, np.bool_)
    kept[boilerplate] = False
    bands, sizes = np.zeros((len(texts), BANDS), np.uint32), np.zeros(len(texts), np.int64)
    for place, owners, fragments in blocks(texts):
        keep = kept[slots(fragments)]
        owners, fragments = owners[keep], fragments[keep]
        count = place.stop - place.start
        sizes[place] = np.bincount(owners, minlength=count)
        owners *= BANDS
        for row in range(ROWS):
            # One permutation hashing: the low bits choose a bin, and each bin keeps its least value.
            fragments = _mixed(fragments, _ODD[row + 1])
            least = np.full(count * BANDS, _EMPTY, np.uint32)
            np.minimum.at(least, owners + (fragments & np.uint32(BANDS - 1)), fragments)
            bands[place] = _mixed(bands[place] + _filled(least.reshape(count, BANDS)), _ODD[0])
    return bands, sizes


def _mixed(values: Fragments, factor: np.uint32) -> Fragments:
    mixed = (values ^ values >> np.uint32(15)) * factor
    mixed ^= mixed >> np.uint32(16)
    return mixed


def _filled(least: Fragments) -> Fragments:
    """An empty bin borrows from the nearest filled one before it, round the circle."""
    source = np.maximum.accumulate(np.where(least != _EMPTY, np.arange(BANDS, dtype=np.int8), np.int8(-1)), axis=1)
    return np.take_along_axis(least, np.where(source < 0, source[:, -1:], source), axis=1)
