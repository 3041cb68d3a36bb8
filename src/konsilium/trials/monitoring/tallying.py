"""The counts and metrics of a set of calls."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from konsilium.accuracy.confusion import Confusion
from konsilium.accuracy.intervals import answer_metrics
from konsilium.accuracy.results import Measurement
from konsilium.accuracy.settings import Settings
from konsilium.stats.auc import auc_estimate
from konsilium.stats.estimate import Estimate
from konsilium.stats.proportions import proportion
from konsilium.stats.roc import RocCurve
from konsilium.trials.monitoring.drift import fisher_bound
from konsilium.trials.monitoring.log import Replies
from konsilium.trials.monitoring.results import Tally

Rows = NDArray[np.int64]

_LOPSIDED_BELOW = 0.01


@dataclass(frozen=True, eq=False)
class Calls:
    replies: Replies
    first: NDArray[np.bool_]
    """A patient's first answered call in a period. Repeats would pass for fresh evidence."""
    known: NDArray[np.bool_]
    """Whether its outcome is known, and old enough to be judged."""
    truth: NDArray[np.bool_]
    """The outcome or, for diagnoses, whether the answer agreed with it."""
    settings: Settings
    prevalence: float | None

    @cached_property
    def _judged(self) -> NDArray[np.bool_]:
        return self.first & self.known

    def judged(self, rows: Rows) -> Rows:
        return rows[self._judged[rows]]

    def tally(self, name: str, start: date, rows: Rows) -> Tally:
        replies, first = self.replies, rows[self.first[rows]]
        failed, refused = (int(np.count_nonzero(flags[rows])) for flags in (replies.failed, replies.refused))
        shares = {
            "availability": self._share(len(rows) - failed, len(rows)),
            "refusals": self._share(refused, len(rows)),
            "outcomes": self._share(len(self.judged(rows)), len(first)),
        }
        lopsided = False
        if replies.positive is not None:
            (positives, with_outcome), (negatives, others) = self._coverage(rows)
            shares["positive"] = self._share(positives, len(first))
            lopsided = bool(fisher_bound(with_outcome, positives, others, negatives) < _LOPSIDED_BELOW)
        counts = {"calls": len(rows), "failed": failed, "refused": refused}
        return Tally(name=name, start=start, **counts, shares=shares, measurement=self.measure(rows), lopsided=lopsided)

    def measure(self, rows: Rows) -> Measurement:
        rows, replies, settings = self.judged(rows), self.replies, self.settings
        truth, confusion = self.truth[rows], None
        metrics: dict[str, Estimate] = {}
        if replies.diagnoses is not None:
            return Measurement(len(rows), None, {"agreement": self._share(int(truth.sum()), len(rows))})
        if replies.positive is not None:
            confusion, metrics = answer_metrics(truth, replies.positive[rows], None, settings, self.prevalence)
        ranked = replies.positive if replies.scores is None else replies.scores
        assert ranked is not None
        scores = ranked[rows].astype(np.float64)
        curve = RocCurve.from_scores(truth[~np.isnan(scores)], scores[~np.isnan(scores)])
        return Measurement(len(rows), confusion, {"auc": auc_estimate(curve, settings.confidence, "logit"), **metrics})

    def evened(self, rows: Rows, counted: Confusion) -> Confusion:
        """The matrix had both answers been followed up as seldom as the rarer one was (Begg and Greenes's weights)."""
        after_yes, after_no = (known / total for total, known in self._coverage(rows))
        least = min(after_yes, after_no)
        yes, no = (least / rate if rate else 0 for rate in (after_yes, after_no))
        return Confusion(*(round(count * weight) for count, weight in zip(counted, (yes, yes, no, no), strict=True)))

    def _coverage(self, rows: Rows) -> list[tuple[int, int]]:
        """For positive and for negative answers: how many there are, and how many have an outcome."""
        assert self.replies.positive is not None
        first = rows[self.first[rows]]
        positive, known = self.replies.positive[first], self.known[first]
        return [(int(side.sum()), int(known[side].sum())) for side in (positive, ~positive)]

    def _share(self, count: int, total: int) -> Estimate:
        return proportion(count, total, self.settings.confidence, self.settings.interval)
