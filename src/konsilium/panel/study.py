"""The parts of a panel result, worked out from the compared diagnoses."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from konsilium.panel.agreement import find_overlaps
from konsilium.panel.comparisons import Comparisons
from konsilium.panel.doubts import rank_doubtful
from konsilium.panel.lists import ListReview
from konsilium.panel.results import EachWay, GateCheck, ModelScores, RaterResult, Subgroup
from konsilium.panel.scoring import Scorer
from konsilium.panel.settings import STRICT, Settings
from konsilium.panel.verdicts import check_release, reach_verdict


class Study:
    """Raters are given by their place in the answers."""

    def __init__(self, comparisons: Comparisons, settings: Settings) -> None:
        self._comparisons, self._answers, self._settings = comparisons, comparisons.answers, settings
        self._matches = comparisons.matches()
        self._overlaps = find_overlaps(comparisons, settings, settings.depths)
        self.scorer = Scorer(comparisons, self._overlaps, settings)
        headlines = {model: self.scorer.scores(model, settings.k, [STRICT])[0] for model in self._answers.models}
        self.ranking = sorted(
            headlines, key=lambda m: (-(headlines[m].rpad.value or 0), -(headlines[m].rrad.value or 0))
        )
        self.doubtful = (
            rank_doubtful(comparisons, self._overlaps, headlines, settings) if comparisons.doubtful.any() else ()
        )
        self._each_way = [
            Scorer(comparisons, find_overlaps(comparisons, settings, [settings.k], doubtful_as), settings)
            for doubtful_as in ([True, False] if self.doubtful else [])
        ]

    def rater(self, rater: int) -> RaterResult:
        settings = self._settings
        review = ListReview(self._comparisons, self._matches, rater, settings.confidence)
        scores = [score for k in settings.depths for score in self.scorer.scores(rater, k, settings.hardness)]
        lone_cases = review.lone_cases() if rater in self._answers.models else ()
        return RaterResult(
            self._answers.raters[rater], (*scores,), review.hits(), review.lists(), lone_cases=lone_cases
        )

    def model(self, model: int) -> RaterResult:
        result = self.rater(model)
        others = [scorer.scores(model, self._settings.k, [STRICT])[0] for scorer in self._each_way]
        each_way = EachWay(*others) if others else None
        return replace(result, verdict=reach_verdict(result, each_way, len(self._answers.cases)), doubtful=each_way)

    def gate(self, candidate: int, baseline: int, margin: float | None) -> GateCheck:
        difference, *each_way = (
            scorer.difference(candidate, baseline, self._settings.k) for scorer in (self.scorer, *self._each_way)
        )
        return check_release(difference, each_way, margin, int(self._answers.failed[:, [candidate, baseline]].sum()))

    def subgroup(self, column: str, value: str | None, cases: NDArray[np.bool_]) -> Subgroup:
        """The models against the experts' agreement on these same cases."""
        settings = self._settings
        scorer = Scorer(self._comparisons, self._overlaps.of_cases(cases), settings)
        models = (
            ModelScores(
                self._answers.raters[model],
                tuple(score for k in settings.depths for score in scorer.scores(model, k, settings.hardness)),
            )
            for model in self.ranking
        )
        return Subgroup(column, value, int(cases.sum()), tuple(models))
