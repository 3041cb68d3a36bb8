"""What was measured for one algorithm."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from konsilium.accuracy.calibration import Calibration
from konsilium.accuracy.confusion import Confusion
from konsilium.accuracy.curves import Curves
from konsilium.accuracy.judging import ACCEPTABLE_ABOVE, BANDED, PROMISING_FROM, Band, Target, band, unacceptable
from konsilium.accuracy.settings import Claims, Criterion
from konsilium.language import Phrase
from konsilium.stats.estimate import Estimate

_EXPLORATORY = Phrase(
    "The threshold was picked on the test data, which flatters the result: the run is exploratory. "
    "Fix the threshold, and test it on other cases.",
    "Порог подобран на тестовых данных, что завышает результат: расчёт предварительный. "
    "Зафиксируйте порог и проверьте его на других случаях.",
)


@dataclass(frozen=True)
class Measurement:
    """The metrics of a set of answered cases."""

    answered: int
    confusion: Confusion | None
    metrics: Mapping[str, Estimate]

    def to_json(self) -> dict[str, object]:
        return {
            "answered": self.answered,
            "confusion": self.confusion._asdict() if self.confusion else dict.fromkeys(Confusion._fields),
            "metrics": {metric: estimate.to_json() for metric, estimate in self.metrics.items()},
        }


@dataclass(frozen=True)
class Subgroup(Measurement):
    column: str
    value: str
    refused: int
    missing: int

    def to_json(self) -> dict[str, object]:
        own = {"column": self.column, "value": str(self.value), "refused": self.refused, "missing": self.missing}
        return own | super().to_json()


@dataclass(frozen=True)
class ClassResult(Measurement):
    """One diagnosis against the rest."""

    name: str

    def to_json(self) -> dict[str, object]:
        return {"name": self.name} | super().to_json()


@dataclass(frozen=True)
class Refusals:
    """Refusals stay out of the confusion matrix (6.3.3), so what they could hide is shown apart."""

    share: Estimate
    by_class: Mapping[str, Estimate]
    if_wrong: Measurement

    def to_json(self) -> dict[str, object]:
        return {
            "share": self.share.to_json(),
            "by_class": {str(name): share.to_json() for name, share in self.by_class.items()},
            "if_wrong": self.if_wrong.to_json(),
        }


@dataclass(frozen=True)
class CutOff:
    """What a criterion would pick on these data."""

    criterion: Criterion
    floors: Mapping[str, float]
    threshold: float
    sensitivity: float
    specificity: float


@dataclass(frozen=True, kw_only=True)
class AlgorithmResult(Measurement):
    name: str
    claims: Claims
    threshold: float | None = None
    binary: bool = False
    exploratory: bool = False
    refused: int = 0
    missing_cases: tuple[str, ...] = ()
    targets: tuple[Target, ...] = ()
    refusals: Refusals | None = None
    subgroups: tuple[Subgroup, ...] = ()
    classes: tuple[ClassResult, ...] = ()
    calibration: Calibration | None = None
    cut_offs: tuple[CutOff, ...] = ()
    curves: Curves | None = field(default=None, repr=False, compare=False)
    faults: tuple[str, ...] = ()
    """Reasons for no pass that lie outside the metrics, such as missing answers."""
    remarks: tuple[str, ...] = ()

    @property
    def missing(self) -> int:
        return len(self.missing_cases)

    @property
    def cases(self) -> int:
        return self.answered + self.refused + self.missing

    @property
    def bands(self) -> dict[str, Band]:
        values = {metric: self.metrics[metric].value for metric in BANDED if metric in self.metrics}
        return {metric: band(value) for metric, value in values.items() if value is not None}

    @property
    def objections(self) -> tuple[str, ...]:
        """Every reason for no pass."""
        missed = (target.objection(self.claims.require_confirmed) for target in self.targets)
        return (*self.faults, *filter(None, missed), *(self._reservations() if self.claims.declared else ()))

    @property
    def warnings(self) -> tuple[str, ...]:
        """What would bar a pass if anything had been declared."""
        return () if self.claims.declared else tuple(self._reservations())

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.warnings, *self.remarks)

    @property
    def passed(self) -> bool | None:
        """None when nothing failed but sensitivity and specificity were not both declared (7.2.1)."""
        if self.objections:
            return False
        return True if self.claims.declared.keys() >= {"sensitivity", "specificity"} else None

    @property
    def falls_short(self) -> bool:
        """Whether its quality was properly measured and found wanting, as opposed to a fault of the trial."""
        measured = self.confusion is not None or bool(self.classes)
        return measured and not self.exploratory and len(self.objections) > len(self.faults)

    def limits(self, metric: str) -> list[float]:
        """The values that this metric is judged against."""
        edges = [PROMISING_FROM, ACCEPTABLE_ABOVE] if metric in BANDED else []
        return edges + [target.limit for target in self.targets if target.metric == metric]

    def _reservations(self) -> Iterator[str]:
        """What bars a pass whatever was declared."""
        if self.exploratory:
            yield _EXPLORATORY
        measured = [Target(metric, PROMISING_FROM, self.metrics[metric]) for metric in self.bands]
        for metric in (metric for metric in BANDED if metric in self.claims.declared and metric not in self.metrics):
            each = (Target(metric, PROMISING_FROM, one.metrics[metric], of_class=one.name) for one in self.classes)
            measured.append(min(each, key=Target.merit))
        yield from unacceptable(self.claims, measured)

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "threshold": self.threshold,
            "exploratory": self.exploratory,
            "cases": self.cases,
            "refused": self.refused,
            "missing": self.missing,
            **super().to_json(),
            "passed": self.passed,
            "objections": list(map(str, self.objections)),
            "notes": list(map(str, self.notes)),
            "targets": [target.to_json() for target in self.targets],
            "bands": self.bands,
            "prevalence": self.claims.prevalence,
            "missing_cases": list(self.missing_cases),
            "refusals": self.refusals and self.refusals.to_json(),
            "calibration": self.calibration and self.calibration.to_json(),
            "cut_offs": [vars(cut_off) | {"floors": dict(cut_off.floors)} for cut_off in self.cut_offs],
            "subgroups": [subgroup.to_json() for subgroup in self.subgroups],
            "classes": [each.to_json() for each in self.classes],
        }
