"""Lightly edited copies of texts. Wording that many patients share is not a copy of any one of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.datasets.leakage.odds import wording_odds
from konsilium.datasets.leakage.shingles import BANDS, BITS, ROWS, distinct_slots, sketch

SHORTEST, SHORTEST_IN_FINGERPRINT = 10, 25
"""In characters. Without the words themselves, a short copy cannot be told from a usual phrase."""
CROWD = 5
"""Wording that this many patients of the earlier set share is stock wording."""
_STANDS_OUT = 0.7
_LONG_TEXT, _STOCK_SHARE = 150, 0.01
_ALIGNED_CHARACTERS = 20_000
_SAMPLE_CHARACTERS = 3_000_000
_BOILERPLATE_SHARE, _BOILERPLATE_TEXTS = 0.2, 10
_LARGEST_BUCKET, _FROM_LARGER_BUCKET = 24, 5
_LEAST_BANDS, _LEAST_BANDS_OF_NEAREST, _FEW_FRAGMENTS = 2, 3, 60
_SLIGHT_EDIT, _SLIGHT_SHARE, _BITS_FOR_MORE, _MOST_BITS_FOR_MORE = 12, 0.04, 3, 25
"""An edit of so many characters, and this share of both texts, is slight. Each further character costs bits."""
_BITS_IF_UNLIKE = 60
"""For each whole share by which the likeness falls below 0.85: two words of four are no copy."""
_TEXTS_AT_ONCE = 10_000

Indices = NDArray[np.int64]
Shares = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class TextIndex:
    """The distinct texts of an earlier set. A fingerprint holds everything but `wording`."""

    boilerplate: NDArray[np.uint32]
    bands: NDArray[np.uint32]
    sizes: Indices
    owners: Indices
    """A number for the patient that each text belongs to."""
    holders: Indices
    """How many patients have this very text."""
    wording: "Wording | None" = None

    @classmethod
    def of(cls, distinct: pl.DataFrame) -> Self:
        wording = Wording(distinct["text"])
        bands, sizes = sketch(wording.texts, wording.boilerplate)
        owners, holders = (distinct[name].cast(pl.Int64).to_numpy() for name in ("owner", "holders"))
        # A long text that a few rows repeat is one record copied, as oversampling does, and not a form.
        copied = (wording.texts.str.len_chars().to_numpy() >= _LONG_TEXT) & (holders < _STOCK_SHARE * holders.sum())
        holders = np.where(copied, 1, holders)
        return cls(wording.boilerplate, bands, sizes, owners, holders, wording)


@dataclass(frozen=True, eq=False)
class Wording:
    """Texts, with how usual each fragment is among them."""

    texts: pl.Series

    @cached_property
    def _counts(self) -> tuple[Indices, int]:
        sample = self.texts.gather_every(1 + int(self.texts.str.len_chars().cast(pl.Int64).sum()) // _SAMPLE_CHARACTERS)
        keys = np.concatenate([keys for _, keys in distinct_slots(sample)])
        return np.bincount(keys & (2**BITS - 1), minlength=2**BITS), len(sample)

    @cached_property
    def boilerplate(self) -> NDArray[np.uint32]:
        counts, total = self._counts
        return np.flatnonzero(counts >= max(_BOILERPLATE_TEXTS, _BOILERPLATE_SHARE * total)).astype(np.uint32)

    def shares(self, others: pl.Series, own: Indices) -> tuple[Shares, Shares]:
        """For each pair, the share of the other text and of our own that both have. Rare fragments count for more."""
        counts, total = self._counts
        weights = np.log((total + 2) / np.maximum(np.arange(total + 1), 1))
        sums = np.zeros((3, len(own)))
        for place, theirs in distinct_slots(others):
            ours = np.concatenate([keys + (run.start << BITS) for run, keys in distinct_slots(self.texts[own[place]])])
            both = np.sort(np.concatenate([theirs, ours]), kind="stable")
            for total_weight, keys in zip(sums, (both[1:][both[1:] == both[:-1]], theirs, ours), strict=True):
                weight = weights[counts[keys & (2**BITS - 1)]]
                total_weight[place] = np.bincount(keys >> BITS, weight, place.stop - place.start)
        return sums[0] / sums[1], sums[0] / sums[2]


def find_copies(texts: pl.Series, index: TextIndex) -> pl.DataFrame:
    """For each normalised `text` that is close to one in the index: its `match`, `similarity`, if it is `stock`
    wording, and the `odds` that it is a copy, which a fingerprint cannot tell."""
    bands, sizes = sketch(texts, index.boilerplate)
    pairs = _candidates(bands, sizes, index)
    text, match = pairs["text"].to_numpy(), pairs["match"].to_numpy()
    if index.wording is None:
        shares = _estimated_shares(pairs["bands"].to_numpy(), sizes[text], index.sizes[match])
    else:
        shares = index.wording.shares(texts[text], match)
    pairs = pairs.with_columns(
        contained=np.maximum(*shares),
        covered=np.minimum(*shares),
        size=np.minimum(sizes[text], index.sizes[match]),
        holders=index.holders[match],
        length=texts.str.len_chars()[text],
    )
    pairs = _with_crowd(pairs)
    copies = _by_sketches(pairs) if index.wording is None else _by_words(pairs, texts, index, index.wording.texts)
    copies = copies.sort(["text", "stock", -pl.col("odds"), "gap", "match"]).unique("text", keep="first")
    return copies.select("text", "match", "similarity", "stock", "odds")


def _by_sketches(pairs: pl.DataFrame) -> pl.DataFrame:
    # The shorter the texts, the more alike they must be: a few words in common is no sign of copying.
    brevity = 1 / (pl.col("size") + 20)
    rearranged = (pl.col("contained") >= 0.85) & (pl.col("covered") >= (0.5 + 20 * brevity).clip(0, 0.9))
    retyped = pl.col("similarity") >= (0.65 + 15 * brevity).clip(0, 0.78)
    pairs = pairs.with_columns(similarity=1 - pl.col("gap"), odds=np.inf)
    return pairs.filter(retyped | rearranged, pl.col("length") >= SHORTEST_IN_FINGERPRINT)


def _by_words(pairs: pl.DataFrame, texts: pl.Series, index: TextIndex, originals: pl.Series) -> pl.DataFrame:
    pairs = pairs.filter(pl.col("contained") >= pl.when(pl.col("size") < _FEW_FRAGMENTS).then(0.25).otherwise(0.5))
    sides = texts[pairs["text"]], originals[pairs["match"]]
    unordered = (side.str.split(" ").list.sort().list.join(" ") for side in sides)
    pairs = pairs.with_columns(
        aligned=_aligned(*sides), unordered=_aligned(*unordered), both=pl.col("length") + sides[1].str.len_chars()
    )
    changed = pl.col("both") * (1 - pl.max_horizontal("aligned", "unordered"))
    pairs = pairs.with_columns(
        similarity=pl.max_horizontal("aligned", 1 - pl.col("gap")),
        beyond_slight=(changed - _SLIGHT_EDIT - _SLIGHT_SHARE * pl.col("both")).clip(0),
        unlike=(0.85 - pl.col("aligned")).clip(0) * (pl.col("contained") < 0.9) * (pl.col("unordered") < 0.95),
    )
    rearranged = (pl.col("contained") >= 0.85) & (pl.col("covered") >= 0.5)
    retyped = (pl.col("aligned") >= 0.8) | ((pl.col("beyond_slight") <= _SLIGHT_EDIT) & (pl.col("similarity") >= 0.6))
    pairs = pairs.filter(rearranged | retyped | (pl.col("unordered") >= 0.95))
    if pairs.is_empty():
        return pairs.with_columns(odds=0.0)
    earlier = pl.DataFrame({"text": originals, "owner": index.owners, "holders": index.holders})
    odds = wording_odds(texts[pairs["text"]], pairs["match"].to_numpy(), earlier)
    cost = _BITS_FOR_MORE * pl.col("beyond_slight") + _BITS_IF_UNLIKE * pl.col("unlike")
    return pairs.with_columns(odds=pl.Series(odds) - cost.clip(0, _MOST_BITS_FOR_MORE))


def _with_crowd(pairs: pl.DataFrame) -> pl.DataFrame:
    """A match is `stock` unless it is clearly nearer than the text's fifth nearest patient."""
    pairs = pairs.with_columns(
        gap=1 - 2 / (1 / pl.col("contained") + 1 / pl.col("covered")), outside=1 - pl.col("contained")
    )

    def of_crowd(column: str) -> pl.Expr:
        crowded = pl.col("holders").sort_by(column).cum_sum() >= CROWD
        return pl.col(column).sort().filter(crowded).first().fill_null(1).over("text")

    nearer = pl.col("gap") < _STANDS_OUT * of_crowd("gap")
    # Words added to a short form weigh much, though the whole of the original is still there.
    more_contained = (pl.col("outside") < _STANDS_OUT * of_crowd("outside")) & (of_crowd("gap") > 0.4)
    return pairs.with_columns(stock=~(nearer | more_contained))


def _aligned(texts: pl.Series, others: pl.Series) -> pl.Series:
    """For each pair, the share of their characters in their longest common subsequence."""
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import cpdist

    left, right = (side.str.head(_ALIGNED_CHARACTERS).to_list() for side in (texts, others))
    return pl.Series(cpdist(left, right, scorer=Indel.normalized_similarity, dtype=np.float64))


def _estimated_shares(common_bands: Indices, sizes: Indices, other_sizes: Indices) -> tuple[Shares, Shares]:
    jaccard = (common_bands / BANDS) ** (1 / ROWS)
    shared = np.minimum(jaccard * (sizes + other_sizes) / (1 + jaccard), np.minimum(sizes, other_sizes))
    return shared / sizes, shared / other_sizes


def _candidates(bands: NDArray[np.uint32], sizes: Indices, index: TextIndex) -> pl.DataFrame:
    """For each text, the nearest text of each of a few patients, and the number of `bands` they have in common."""
    starts, counts = np.zeros((2, BANDS, len(bands)), np.int32)
    members = np.zeros((BANDS, len(index.bands)), np.int32)
    for band in range(BANDS):
        (keys, members[band]), (asked, order) = _sorted(index.bands[:, band]), _sorted(bands[:, band])
        first = np.searchsorted(keys, asked)
        starts[band, order], counts[band, order] = first, np.searchsorted(keys, asked, "right") - first
    counts[counts > _LARGEST_BUCKET] = _FROM_LARGER_BUCKET
    counts[:, sizes == 0] = 0
    found = []
    for start in range(0, max(1, len(bands)), _TEXTS_AT_ONCE):
        band_of, text = np.nonzero(counts[:, start : start + _TEXTS_AT_ONCE])
        text += start
        count = counts[band_of, text]
        first = band_of * members.shape[1] + starts[band_of, text] - (np.cumsum(count) - count)
        match = members.ravel()[np.repeat(first, count) + np.arange(count.sum())]
        keys64, hits = np.unique(np.repeat(text, count) << 32 | match, return_counts=True)
        keys64 = keys64[(hits >= _LEAST_BANDS) | (sizes[keys64 >> 32] < _FEW_FRAGMENTS)]
        text, match = keys64 >> 32, keys64 & (2**32 - 1)
        common = np.count_nonzero(bands[text] == index.bands[match], axis=1)
        found.append(pl.DataFrame({"text": text, "match": match, "bands": common, "owner": index.owners[match]}))
    ranked = pl.concat(found).sort(["text", "bands", "match"], descending=[False, True, False])
    nearest = ranked.unique(["text", "owner"], keep="first", maintain_order=True)
    is_short = pl.Series(sizes[nearest["text"].to_numpy()] < _FEW_FRAGMENTS)  # one word is much of a short text
    is_near = pl.col("bands").max().over("text") >= _LEAST_BANDS_OF_NEAREST
    return nearest.filter(pl.int_range(pl.len()).over("text") < CROWD, is_near | is_short)


def _sorted(values: NDArray[np.uint32]) -> tuple[Indices, Indices]:
    """The values in order, and where each came from. Sorting values is faster than sorting indices."""
    packed = np.sort(values.astype(np.uint64) << np.uint64(32) | np.arange(len(values), dtype=np.uint64))
    return (packed >> np.uint64(32)).astype(np.int64), packed.astype(np.uint32).astype(np.int64)
