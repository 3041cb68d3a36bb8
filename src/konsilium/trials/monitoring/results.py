"""What monitoring found."""

import html
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from konsilium.accuracy.judging import Target
from konsilium.accuracy.results import Measurement
from konsilium.accuracy.settings import Claims
from konsilium.language import Phrase
from konsilium.provenance import Provenance
from konsilium.stats.estimate import Estimate
from konsilium.trials.monitoring.drift import Shift
from konsilium.trials.monitoring.periods import Period

AlarmKind = Literal["metric", "service", "drift"]

_CONCLUSIONS: dict[AlarmKind, Phrase] = {
    "metric": Phrase(
        "Alarm: the declared metrics do not hold (6.2.1.3).", "Тревога: заявленные метрики не соблюдаются (6.2.1.3)."
    ),
    "service": Phrase(
        "Alarm: too many calls go unanswered (6.2.1.3).", "Тревога: слишком много обращений без ответа (6.2.1.3)."
    ),
    "drift": Phrase(
        "Alarm: the inputs or answers have drifted from the baseline.",
        "Тревога: входные данные или ответы отклонились от исходного уровня.",
    ),
}
_QUIET = Phrase(
    "No alarm: nothing shows that the declared metrics have fallen (6.2.1.3).",
    "Тревог нет: признаков падения заявленных метрик не выявлено (6.2.1.3).",
)
_NO_VERDICT = Phrase(
    "No alarm, but no verdict on the metrics either.", "Тревог нет, но заключение о метриках не даётся."
)


@dataclass(frozen=True, kw_only=True)
class Tally:
    """The calls of one period, or of the whole log."""

    name: str
    start: date
    calls: int
    failed: int
    refused: int
    shares: Mapping[str, Estimate]
    """Availability, refusals, positive answers, and answers with a known outcome."""
    measurement: Measurement
    lopsided: bool = False
    """Whether outcomes came more often after one answer than after the other."""

    def to_json(self) -> dict[str, object]:
        counts = {"calls": self.calls, "failed": self.failed, "refused": self.refused}
        measured = self.measurement.to_json()
        return {
            "period": str(self.name),
            "start": self.start.isoformat(),
            **counts,
            **{name: share.to_json() for name, share in self.shares.items()},
            "judged": measured.pop("answered"),
            "lopsided": self.lopsided,
            **measured,
        }


@dataclass(frozen=True)
class Alarm:
    kind: AlarmKind
    subject: str
    """The metric's key, `availability`, `refusals`, or the name of the column that drifted."""
    period: int
    """Its index among the periods."""
    message: str


@dataclass(frozen=True, kw_only=True)
class Monitoring:
    period: Period
    periods: tuple[Tally, ...]
    overall: Tally
    drift: Mapping[str, tuple[Shift | None, ...]]
    """For each watched column, the shift in each period; None in the baseline and in an empty period."""
    baseline: str
    alarms: tuple[Alarm, ...]
    """Those from `since` on."""
    earlier_alarms: tuple[Alarm, ...]
    doubts: tuple[str, ...]
    """Why there is no verdict on the metrics."""
    notes: tuple[str, ...]
    claims: Claims
    limits: Mapping[str, float]
    """The declared metrics and the floors."""
    availability: float
    provenance: Provenance

    @property
    def passed(self) -> bool | None:
        return False if self.alarms else None if self.doubts else True

    @cached_property
    def alarmed(self) -> set[tuple[str, str, int]]:
        """The kind, subject and period of every alarm."""
        return {(each.kind, each.subject, each.period) for each in (*self.earlier_alarms, *self.alarms)}

    def requirement(self, metric: str) -> Phrase:
        return Target(metric, self.limits[metric], self.overall.measurement.metrics[metric]).requirement

    @property
    def conclusion(self) -> Phrase:
        raised = (text for kind, text in _CONCLUSIONS.items() if any(each.kind == kind for each in self.alarms))
        return next(raised, _NO_VERDICT if self.doubts else _QUIET)

    @property
    def findings(self) -> list[str]:
        """The first alarm about each subject, with how many followed, and the doubts."""
        by_subject: dict[tuple[str, str], list[Alarm]] = {}
        for alarm in self.alarms:
            by_subject.setdefault((alarm.kind, alarm.subject), []).append(alarm)
        again = Phrase("{} Later alarms: {}, the last in {}.", "{} Последующих тревог: {}, последняя — {}.")
        said = [
            again.format(first.message, len(later), self.periods[later[-1].period].name) if later else first.message
            for first, *later in by_subject.values()
        ]
        return [*said, *self.doubts]

    def to_json(self) -> dict[str, object]:
        def listed(alarms: tuple[Alarm, ...]) -> list[dict[str, object]]:
            return [
                vars(each) | {"period": str(self.periods[each.period].name), "message": str(each.message)}
                for each in alarms
            ]

        def drift(index: int) -> dict[str, object]:
            return {str(name): shift.to_json() for name, shifts in self.drift.items() if (shift := shifts[index])}

        return {
            "passed": self.passed,
            "conclusion": str(self.conclusion),
            "alarms": listed(self.alarms),
            "earlier_alarms": listed(self.earlier_alarms),
            "doubts": list(map(str, self.doubts)),
            "notes": list(map(str, self.notes)),
            "baseline": str(self.baseline),
            "periods": [each.to_json() | {"drift": drift(index)} for index, each in enumerate(self.periods)],
            "overall": self.overall.to_json(),
            "provenance": vars(self.provenance),
        }

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{html.escape(text)}</li>" for text in (*self.findings, *self.notes))
        return f"<p><b>{html.escape(self.conclusion)}</b></p><ul>{items}</ul>"
