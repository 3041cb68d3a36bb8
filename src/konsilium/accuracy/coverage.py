"""The cases that an algorithm did not answer: refusals (6.3.3) and missing answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from konsilium.accuracy.confusion import PREVALENCE_BOUND
from konsilium.accuracy.results import AlgorithmResult, Measurement, Subgroup
from konsilium.accuracy.rounding import NOISE, shown
from konsilium.accuracy.sample import Rows, Sample
from konsilium.accuracy.settings import Settings
from konsilium.language import Phrase
from konsilium.stats.clusters import BY_PATIENT, Units, design_effect
from konsilium.stats.estimate import Estimate
from konsilium.stats.proportions import proportion

OWN_PREVALENCE = Phrase(
    "the given prevalence is that of the whole population, not of this subgroup",
    "заданная частота состояния относится ко всей популяции, а не к этой подгруппе",
)


@dataclass(frozen=True, eq=False)
class Coverage:
    sample: Sample
    refused: NDArray[np.bool_]
    missing: NDArray[np.bool_]

    @property
    def answered(self) -> NDArray[np.bool_]:
        return ~(self.refused | self.missing)

    def refused_share(self, rows: Rows, settings: Settings) -> Estimate:
        return share_of(self.refused[rows], self.sample.units_of(rows), settings)

    def complete(self, result: AlgorithmResult, measure: Callable[[Rows], Measurement]) -> AlgorithmResult:
        """The result with its unanswered cases, the objections they raise, and its subgroups."""
        missing, refused = self.sample.identify(self.missing), int(self.refused.sum())
        faults = []
        if missing:
            message = Phrase("Missing answers: {:,} ({}).", "Пропущено ответов: {:,} ({}).")
            faults.append(message.format(len(missing), self.sample.name(missing)))
        share, limit = refused / self.sample.size, result.claims.max_refusals
        if share > limit + NOISE:
            message = Phrase(
                "The share of refusals is {} ({:,} of {:,}), above the allowed {:.12g}.",
                "Доля отказов {} ({:,} из {:,}) выше допустимой {:.12g}.",
            )
            faults.append(message.format(shown(share, [limit]), refused, self.sample.size, limit))
        return replace(
            result,
            refused=refused,
            missing_cases=missing,
            faults=(*faults, *result.faults),
            subgroups=tuple(self._subgroups(measure, result.claims.prevalence is not None)),
        )

    def _subgroups(self, measure: Callable[[Rows], Measurement], corrected: bool) -> Iterator[Subgroup]:
        for column, value, rows in self.sample.subgroups():
            found = measure(rows & self.answered)
            withheld = dict.fromkeys(PREVALENCE_BOUND if corrected else (), Estimate.undefined(OWN_PREVALENCE))
            refused, missing = (int(np.count_nonzero(flags & rows)) for flags in (self.refused, self.missing))
            yield Subgroup(
                found.answered, found.confusion, {**found.metrics, **withheld}, column, value, refused, missing
            )


def share_of(flags: NDArray[np.bool_], units: Units | None, settings: Settings) -> Estimate:
    count = int(np.count_nonzero(flags))
    plain = proportion(count, len(flags), settings.confidence, settings.interval)
    if units is None or plain.value is None:
        return plain
    effect = design_effect(flags.astype(np.float64) - plain.value, units, settings.confidence)
    widened = proportion(count / effect, len(flags) / effect, settings.confidence, settings.interval)
    return replace(widened, value=plain.value, method=BY_PATIENT.format(plain.method))
