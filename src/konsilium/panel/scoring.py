"""Scores of raters, pairs and groups, from the resampled agreement."""

from collections.abc import Iterable, Iterator, Sequence

from konsilium.panel import intervals
from konsilium.panel.agreement import Agreement, Overlaps
from konsilium.panel.comparisons import Comparisons
from konsilium.panel.results import Among, Difference, PairAgreement, Score, Spread
from konsilium.panel.settings import METRICS, Metric, Settings
from konsilium.panel.shares import Shares


class Scorer:
    """Raters are given by their place in the answers."""

    def __init__(self, comparisons: Comparisons, overlaps: Overlaps, settings: Settings) -> None:
        self._answers, self._pairs = comparisons.answers, comparisons.rater_pairs
        self._agreement = Agreement(overlaps, settings)
        self._confidence = settings.confidence
        self._kept: dict[tuple[int | None, int, Metric], Shares] = {}

    def scores(self, rater: int, k: int, hardness: Iterable[float]) -> list[Score]:
        """A model against the experts, or an expert against the other experts."""
        sides = [(self._own(rater, k, metric), self._panel(k, metric, without=rater)) for metric in METRICS]
        return [
            Score(k, level, *(intervals.relative_score(own, panel, level, self._confidence) for own, panel in sides))
            for level in hardness
        ]

    def difference(self, a: int, b: int, k: int) -> Difference:
        rpad, rrad = (
            intervals.score_difference(
                self._own(a, k, metric), self._own(b, k, metric), self._panel(k, metric), self._confidence
            )
            for metric in METRICS
        )
        return Difference(self._answers.raters[a], self._answers.raters[b], k, rpad, rrad)

    def pairs(self, depths: Sequence[int]) -> Iterator[PairAgreement]:
        """A model stands before an expert, and two raters of one kind in their own order."""
        for pair, (a, b) in enumerate(self._pairs.members):
            if (a in self._answers.models) == (b in self._answers.models):
                a, b = b, a
            for k in depths:
                precision, recall = (
                    intervals.pair_share(self._agreement.shares([pair], k, metric), self._confidence)
                    for metric in METRICS
                )
                names = self._answers.raters[a], self._answers.raters[b]
                yield PairAgreement(*names, k, self._agreement.cases(pair), precision, recall)

    def spreads(self, k: int, models: Sequence[int]) -> Iterator[Spread]:
        def spread(among: Among, pairs: list[int], model: str | None = None) -> Spread:
            shares = [self._agreement.shares(pairs, k, metric) for metric in METRICS]
            variances = (intervals.variance(share, self._confidence) for share in shares)
            return Spread(among, model, k, len(shares[0]), *variances)

        yield spread("experts", self._pairs.within(self._answers.experts))
        yield spread("models", self._pairs.within(models))
        for model in models:
            yield spread("model_and_experts", self._pairs.of(model, self._answers.experts), self._answers.raters[model])

    def _own(self, rater: int, k: int, metric: Metric) -> Shares:
        if (rater, k, metric) not in self._kept:
            pairs = self._pairs.of(rater, self._answers.experts)
            self._kept[rater, k, metric] = self._agreement.shares(pairs, k, metric, self._answers.raters[rater])
        return self._kept[rater, k, metric]

    def _panel(self, k: int, metric: Metric, without: int | None = None) -> Shares:
        experts = self._answers.experts
        if without in experts:
            return self._agreement.shares(self._pairs.within(e for e in experts if e != without), k, metric)
        if (None, k, metric) not in self._kept:
            self._kept[None, k, metric] = self._agreement.shares(self._pairs.within(experts), k, metric)
        return self._kept[None, k, metric]
