"""Whether a column is distributed as it was in the baseline."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import gammaln

from konsilium.language import Phrase
from konsilium.tables.spellings import BLANK_WORDS
from konsilium.tables.table import Table

LEAST_ODDS_RATIO = 1.5
"""A smaller change raises no alarm, however many calls show it."""
_CUTS = (0.1, 0.25, 0.5, 0.75, 0.9)
_CATEGORIES = 10
_WINDOW = 3
_BLANK = Phrase("left blank", "«не указано»")
_YES = Phrase("«yes»", "«да»")
_OTHER = Phrase("that were rare or absent", "из числа редких или новых")


@dataclass(frozen=True)
class Shift:
    """The part of a column whose share changed most surely."""

    part: str
    baseline: float
    share: float
    p_value: float
    """Two-sided, and allowing for the choice among the parts and the two spans."""
    is_large: bool

    def to_json(self) -> dict[str, object]:
        return {"part": str(self.part), "baseline": self.baseline, "share": self.share, "p_value": self.p_value}


def watched_values(table: Table, column: str) -> pl.Series:
    """Numbers when most cells are; a stray word among them counts as a blank."""
    text = table.text(column).str.to_lowercase()
    text = text.set(text.is_in(BLANK_WORDS).fill_null(False), None)
    flags = table.booleans(column, strict=False)
    if flags.count() == text.count():
        return flags
    numbers = table.numbers(column, strict=False)
    return numbers if 2 * numbers.count() > text.count() else text


@dataclass(frozen=True, eq=False)
class Drift:
    """A column in parts: up to each of five quantiles of its baseline, or its commonest values; and its blanks."""

    parts: list[str]
    membership: NDArray[np.bool_]
    """Which parts each bin belongs to."""
    bins: NDArray[np.int64]
    baseline: NDArray[np.int64]

    @classmethod
    def of(cls, values: pl.Series, baseline: pl.Series) -> Self:
        if values.dtype != baseline.dtype:
            common_type = pl.String if pl.String in (values.dtype, baseline.dtype) else pl.Float64
            values, baseline = values.cast(common_type), baseline.cast(common_type)
        both, filled = pl.concat([values, baseline]), baseline.drop_nulls()
        parts: list[str]
        if values.dtype == pl.Boolean:
            parts, bins, membership = [_YES], both.fill_null(False).to_numpy(), np.array([[False, True, False]])
        elif values.dtype.is_numeric():
            numbers = filled.to_numpy()
            cuts = np.unique(np.quantile(numbers, _CUTS, method="lower")) if len(numbers) else numbers
            parts = [Phrase("≤ {:.4g}", "≤ {:.4g}").format(cut) for cut in cuts.tolist()]
            bins = np.searchsorted(cuts, both.to_numpy())
            membership = np.tri(len(cuts), len(cuts) + 2, dtype=np.bool_)
        else:
            counted = filled.rename("value").value_counts().sort("count", "value", descending=[True, False])
            # A value seen only once or twice in the baseline would look lost in every later period.
            common = counted.filter(pl.col("count") >= 5)["value"].head(_CATEGORIES).to_list()
            parts = [*(f"«{value[:40]}»" for value in common), _OTHER]
            places = {value: place for place, value in enumerate(common)}
            bins = both.replace_strict(places, default=len(common), return_dtype=pl.Int64).fill_null(0).to_numpy()
            membership = np.eye(len(parts), len(parts) + 1, dtype=np.bool_)
        blank = membership.shape[1] - 1
        membership = np.vstack([membership, np.arange(blank + 1) == blank])
        bins = np.where(both.is_null().to_numpy(), blank, bins)
        return cls([*parts, _BLANK], membership, bins[: len(values)], bins[len(values) :])

    def shifts(self, periods: list[NDArray[np.int64]]) -> list[Shift | None]:
        before, counts = self._counts(self.baseline), np.array([self._counts(self.bins[rows]) for rows in periods])
        return [
            self._shift(before, own, counts[max(0, at + 1 - _WINDOW) : at + 1].sum(0))
            if own[-1] and before[-1]
            else None
            for at, own in enumerate(counts)
        ]

    def _shift(self, baseline: NDArray[np.int64], period: NDArray[np.int64], window: NDArray[np.int64]) -> Shift:
        """A large change in this period counts if the period shows it, or if the last few periods do together."""
        (before, size), (now, total), (lately, pooled) = ((each[:-1], each[-1]) for each in (baseline, period, window))
        alone, together = fisher_bound(now, total, before, size), fisher_bound(lately, pooled, before, size)
        same_way = (now / total > before / size) == (lately / pooled > before / size)
        p_values = np.minimum(1, np.minimum(alone, np.where(same_way, together, 1)) * 2 * len(self.parts))
        odds = (now + 0.5) / (total - now + 0.5) / ((before + 0.5) / (size - before + 0.5))
        # The smoothing alone would make an empty part look changed beside a larger baseline.
        is_large = (np.maximum(odds, 1 / odds) >= LEAST_ODDS_RATIO) & (now + before > 0)
        gaps = np.abs(now / total - before / size)
        at = int(np.lexsort((-gaps, p_values, ~(is_large & (p_values < 0.01))))[0])
        shares = float(before[at] / size), float(now[at] / total)
        return Shift(self.parts[at], *shares, float(p_values[at]), bool(is_large[at]))

    def _counts(self, bins: NDArray[np.int64]) -> NDArray[np.int64]:
        """Of each part, and last of all the whole."""
        return np.append(self.membership @ np.bincount(bins, minlength=self.membership.shape[1]), len(bins))


def fisher_bound(first: Any, first_total: int, second: Any, second_total: int) -> Any:
    """Twice the smaller tail of Fisher's exact test, bounded by a geometric series that is tight where it is small."""
    a, c = np.asarray(first, np.float64), np.asarray(second, np.float64)
    b, d = first_total - a, second_total - c
    margins = sum(gammaln(margin + 1) for margin in (a + b, c + d, a + c, b + d))
    chance = np.exp(margins - sum(gammaln(cell + 1) for cell in (a, b, c, d, a + b + c + d)))
    ratio = np.minimum(b * c / ((a + 1) * (d + 1)), a * d / ((b + 1) * (c + 1)))
    return np.minimum(1, 2 * chance / (1 - ratio))
