"""Each rater's lists against the experts taken together: Hits@k, unshared diagnoses, cases of no agreement."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from konsilium.language import Phrase
from konsilium.panel.answers import NOTHING
from konsilium.panel.comparisons import Comparisons
from konsilium.panel.intervals import NO_OTHER_EXPERT
from konsilium.panel.results import Lists, LoneCase
from konsilium.stats.estimate import Estimate
from konsilium.stats.proportions import proportion


class ListReview:
    """One rater, on the cases that some other expert saw."""

    def __init__(self, comparisons: Comparisons, matches: NDArray[np.bool_], rater: int, confidence: float) -> None:
        answers = self._answers = comparisons.answers
        self._rater, self._confidence = rater, confidence
        self._experts = [expert for expert in answers.experts if expert != rater]
        tables = matches[:, comparisons.rater_pairs.of(rater, self._experts)]
        # The later rater of a pair has the rows of its table.
        is_later = (rater > np.array(self._experts, np.int64))[:, None, None]
        self._named = np.asarray(np.where(is_later, tables, tables.swapaxes(2, 3)).any(axis=1))
        self._compared = answers.scored[:, rater] & answers.answered[:, self._experts].any(axis=1)

    def hits(self) -> tuple[Estimate, ...]:
        depths = range(1, self._named.shape[1] + 1)
        return tuple(
            self._share(self._named[:, :k, :k].any(axis=(1, 2)), self._compared, NO_OTHER_EXPERT) for k in depths
        )

    def lists(self) -> Lists:
        answers, rater = self._answers, self._rater
        written = answers.lists[:, rater] != NOTHING
        answered = answers.answered[:, rater]
        lengths = answers.lengths[answered, rater]
        reason = Phrase("no diagnosis of this rank to compare", "нет диагнозов этого ранга для сравнения")
        return Lists(
            answered=len(lengths),
            failed=int(answers.failed[:, rater].sum()),
            coverage=float(answered.mean()),
            empty=int((lengths == 0).sum()),
            mean_length=float(lengths.mean()) if len(lengths) else None,
            mean_length_scored=float(written.sum() / len(lengths)) if len(lengths) else None,
            unshared=tuple(
                self._share(~self._named[:, rank].any(axis=1), self._compared & written[:, rank], reason)
                for rank in range(written.shape[1])
            ),
        )

    def lone_cases(self) -> tuple[LoneCase, ...]:
        """Where the rater named something and no expert named any of it."""
        answers = self._answers
        lone = (answers.lengths[:, self._rater] > 0) & ~self._named.any(axis=(1, 2))
        return tuple(
            LoneCase(
                answers.cases[case],
                answers.top(case, self._rater),
                {answers.raters[e]: answers.top(case, e) for e in self._experts if answers.answered[case, e]},
            )
            for case in np.flatnonzero(lone).tolist()
        )

    def _share(self, events: ArrayLike, among: NDArray[np.bool_], reason: Phrase) -> Estimate:
        if not among.any():
            return Estimate.undefined(reason)
        return proportion(int(np.sum(events, where=among)), int(among.sum()), self._confidence)
