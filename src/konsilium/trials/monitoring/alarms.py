"""Alarms. Their chances of being false add up to 4.5% a year, a margin under the 5% that is promised."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from konsilium.accuracy.confusion import PREVALENCE_BOUND, parts
from konsilium.accuracy.judging import UPPER_LIMITS, Target
from konsilium.accuracy.names import METRIC_NAMES
from konsilium.accuracy.results import Measurement
from konsilium.accuracy.rounding import shown
from konsilium.language import Phrase
from konsilium.stats.confidence import normal_quantile
from konsilium.stats.estimate import Estimate
from konsilium.trials.monitoring.cusum import Step, alarms, binomial_step, normal_step
from konsilium.trials.monitoring.drift import Shift
from konsilium.trials.monitoring.results import Alarm, AlarmKind, Tally
from konsilium.trials.monitoring.tallying import Calls, Rows

YEARLY_RISK: dict[AlarmKind, float] = {"metric": 0.03, "service": 0.005, "drift": 0.01}
SERVICE_NAMES = {"availability": Phrase("Availability", "Доступность"), "refusals": Phrase("Refusals", "Отказы")}

_FREE_OF_PREVALENCE = ("sensitivity", "specificity", "fpr")
_LEAST_IN_A_CLASS = 20
_SERIOUS_FALL = 0.15
_FELL = Phrase("{}: {} — {} where {} is required.", "{}: {} — {} при требуемом значении {}.")
_DRIFTED = Phrase(
    "{}: {} — the share of values {} is {:.1%}, against {:.1%} in the baseline.",
    "{}: {} — доля значений {} равна {:.1%} при исходной {:.1%}.",
)
_UNDECIDED = Phrase(
    "{}: a fall in {} cannot be ruled out. Outcomes came more often after one answer than after the other; "
    "collect the rest, or pass --delay if they are only late.",
    "{}: падение в периоде {} не исключено. Исходы известны чаще после одного ответа, чем после другого; "
    "соберите остальные или укажите --delay, если они лишь запаздывают.",
)
_UNTESTED = Phrase("{}: too few outcomes are known to check it.", "{}: известно слишком мало исходов для проверки.")


@dataclass(frozen=True, eq=False)
class Watch:
    calls: Calls
    rows: Sequence[Rows]
    periods: Sequence[Tally]
    overall: Measurement
    looks_a_year: int
    since: int
    """The index of the first period that the verdict is about."""

    def service(self, availability: float, max_refusals: float) -> Iterator[Alarm]:
        risk = YEARLY_RISK["service"] / 2 / self.looks_a_year
        failures = (binomial_step(each.failed, each.calls, 1 - availability) for each in self.periods)
        refusals = (binomial_step(each.refused, each.calls, max_refusals) for each in self.periods)
        for subject, steps, sign, limit in (
            ("availability", failures, "≥", availability),
            ("refusals", refusals, "≤", max_refusals),
        ):
            for index in np.flatnonzero(alarms(steps, risk)).tolist():
                period, required = self.periods[index], Phrase("{} {:g}", "{} {:g}").format(sign, limit)
                value = _shown(period.shares[subject], limit)
                yield Alarm(
                    "service", subject, index, _FELL.format(period.name, SERVICE_NAMES[subject], value, required)
                )

    def drift(self, shifts: Mapping[str, Sequence[Shift | None]]) -> Iterator[Alarm]:
        for name, each in shifts.items():
            for index, shift in enumerate(each):
                if shift and shift.is_large and shift.p_value <= YEARLY_RISK["drift"] / len(shifts) / self.looks_a_year:
                    message = _DRIFTED.format(self.periods[index].name, name, shift.part, shift.share, shift.baseline)
                    yield Alarm("drift", str(name), index, message)

    def metrics(self, limits: Mapping[str, float]) -> tuple[list[Alarm], list[Phrase]]:
        """Where outcomes are lopsided the data allow two readings: both must alarm, and one alone leaves a doubt."""
        raised, doubts = [], []
        for metric, limit in limits.items():
            risk, name = YEARLY_RISK["metric"] / len(limits) / self.looks_a_year, METRIC_NAMES[metric]
            steps = list(self._steps(metric, limit, evened=False))
            counted = evened = np.array(alarms(steps, risk))
            if any(each.lopsided for each in self.periods):
                evened = np.array(alarms(self._steps(metric, limit, evened=True), risk))
            for index in np.flatnonzero(counted & evened).tolist():
                period = self.periods[index]
                target = Target(metric, limit, period.measurement.metrics[metric])
                message = _FELL.format(period.name, name, _shown(target.estimate, limit), target.requirement)
                raised.append(Alarm("metric", metric, index, message))
            if (counted & evened)[self.since :].any():
                continue
            if (either := (counted | evened)[self.since :]).any():
                doubts.append(_UNDECIDED.format(name, self.periods[self.since + int(either.argmax())].name))
            elif not any(steps[self.since :]) or _could_hide_a_fall(
                Target(metric, limit, self.overall.metrics[metric])
            ):
                doubts.append(_UNTESTED.format(name))
        return raised, doubts

    def _steps(self, metric: str, limit: float, evened: bool) -> Iterator[Step | None]:
        is_share = metric in (*_FREE_OF_PREVALENCE, "agreement") or (
            metric in PREVALENCE_BOUND and self.calls.prevalence is None
        )
        pooled = np.empty(0, np.int64)
        for rows, period in zip(self.rows, self.periods, strict=True):
            confusion = period.measurement.confusion
            if evened and period.lopsided and metric not in _FREE_OF_PREVALENCE:
                yield None
            elif metric == "agreement":
                agreed = self.calls.truth[self.calls.judged(rows)]
                yield binomial_step(int((~agreed).sum()), len(agreed), 1 - limit)
            elif is_share and confusion:
                counted, rest = parts(
                    metric, *(self.calls.evened(rows, confusion) if evened and period.lopsided else confusion)
                )
                share = limit / (2 - limit) if metric == "f1" else limit
                misses, allowed = (counted, share) if metric in UPPER_LIMITS else (rest, 1 - share)
                yield binomial_step(misses, counted + rest, allowed)
            else:
                pooled = np.concatenate([pooled, self.calls.judged(rows)])
                ill = int(self.calls.truth[pooled].sum())
                if min(ill, len(pooled) - ill) < _LEAST_IN_A_CLASS:
                    yield None
                    continue
                yield self._normal_step(metric, limit, self.calls.measure(pooled).metrics[metric])
                pooled = pooled[:0]

    def _normal_step(self, metric: str, limit: float, estimate: Estimate) -> Step:
        """The standard error is read off the side of the interval that faces the limit."""
        value = math.inf if estimate.value is None else estimate.value
        bound = estimate.high if value < limit else estimate.low
        points = np.array([value, bound, limit], np.float64)
        with np.errstate(all="ignore"):
            at, facing, wanted = np.log(points) if metric.startswith("lr_") else logit(points.clip(1e-6, 1 - 1e-6))
            errors = (wanted - at) / abs(facing - at) * normal_quantile(self.calls.settings.confidence)
        shortfall = -errors if metric in UPPER_LIMITS else errors
        return normal_step(float(np.clip(np.nan_to_num(shortfall, nan=0), -50, 50)))


def _could_hide_a_fall(target: Target) -> bool:
    """With so wide an interval, the absence of an alarm says nothing."""
    bound = target.cautious_limit
    if bound is None or target.metric.startswith("lr_"):
        return bound is None
    return (bound - target.limit if target.metric in UPPER_LIMITS else target.limit - bound) > _SERIOUS_FALL


def _shown(estimate: Estimate, limit: float) -> str:
    return "—" if estimate.value is None else shown(estimate.value, [limit])
