"""What is fixed before the answers are seen: each algorithm's claims, and the settings of the whole evaluation."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from konsilium.accuracy.names import METRIC_NAMES
from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.matching.matcher import Matcher
from konsilium.stats.auc import AucMethod
from konsilium.stats.confidence import check_confidence
from konsilium.stats.proportions import ProportionMethod
from konsilium.stats.resampling import RESAMPLES

Stage = Literal["creation", "internal", "external", "monitoring"]
Sampling = Literal["consecutive", "random", "systematic", "cluster", "quota", "convenience", "volunteer", "separate"]
Criterion = Literal["youden", "balance", "max-sensitivity", "max-specificity"]
Purpose = Literal["detection", "screening"]

NON_REPRESENTATIVE = ("convenience", "volunteer", "separate")
FLOOR_METRICS = ("sensitivity", "specificity", "ppv", "npv")
MAX_RESAMPLES = 100_000


@dataclass(frozen=True)
class Claims:
    """What the manufacturer states about one algorithm."""

    threshold: float | None = None
    criterion: Criterion | None = None
    """Picks the threshold on the test data, which makes the run exploratory."""
    declared: Mapping[str, float] = field(default_factory=dict)
    """Lower limits by metric; for `fpr` and `lr_negative`, upper limits."""
    floors: Mapping[str, float] = field(default_factory=dict)
    """The least acceptable values (7.2.4–7.2.5): they bound the search for a threshold, and the verdict checks them."""
    purpose: Purpose | None = None
    one_sided: bool = False
    prevalence: float | None = None
    max_refusals: float = 0.1
    require_confirmed: bool = False

    def __post_init__(self) -> None:
        _check_choice("criterion", self.criterion, get_args(Criterion))
        _check_choice("purpose", self.purpose, get_args(Purpose))
        for kind, limits, known in (("declared", self.declared, METRIC_NAMES), ("floors", self.floors, FLOOR_METRICS)):
            for metric, limit in limits.items():
                _check_choice(kind, metric, known)
                if not (metric.startswith("lr_") and 0 < limit < math.inf):
                    _check_share(metric, limit)
        _check_share("max_refusals", self.max_refusals)
        if self.prevalence is not None and not 0 < self.prevalence < 1:
            message = Phrase(
                "The prevalence must be above 0 and below 1, such as 0.05 for 5%, not {:g}.",
                "Частота состояния должна быть больше 0 и меньше 1, например 0,05 для 5%, а не {:g}.",
            )
            raise InputError(message.format(self.prevalence))
        if self.one_sided and self.purpose is None:
            raise InputError(
                Phrase(
                    "One-sided use needs a purpose: detection or screening.",
                    "Для одностороннего использования укажите назначение: detection или screening.",
                )
            )
        self._check_threshold()

    def _check_threshold(self) -> None:
        if self.threshold is not None and not math.isfinite(self.threshold):
            raise InputError(Phrase("The threshold must be a finite number.", "Порог должен быть конечным числом."))
        if self.threshold is not None and self.criterion is not None:
            raise InputError(
                Phrase("Give a threshold or a criterion, not both.", "Укажите либо порог, либо критерий его выбора.")
            )
        bounds = {"max-sensitivity": ("specificity", "ppv"), "max-specificity": ("sensitivity", "npv")}
        needed = bounds.get(self.search or "")
        if needed and self.floors.keys().isdisjoint(needed):
            message = Phrase(
                "{0} needs a floor on {1} or {2}, such as --floor {1}=0.8; without one, any error would be acceptable.",
                "Для {0} нужно минимально приемлемое значение {1} или {2}, например --floor {1}=0.8.",
            )
            raise InputError(message.format(self.search, *needed))

    @property
    def search(self) -> Criterion | None:
        """The criterion that picks the threshold: the one given, or the one that a purpose with floors implies."""
        if self.criterion or self.threshold is not None or not (self.purpose and self.floors):
            return self.criterion
        return "max-sensitivity" if self.purpose == "detection" else "max-specificity"

    def stated(self) -> dict[str, object]:
        """The claims that differ from the defaults."""
        given = vars(self) | {"declared": dict(self.declared), "floors": dict(self.floors)}
        return {name: given[name] for name, default in vars(Claims()).items() if given[name] != default}


@dataclass(frozen=True)
class Settings:
    """What all the algorithms of an evaluation share."""

    stage: Stage = "internal"
    sampling: Sampling | None = None
    confidence: float = 0.95
    interval: ProportionMethod = "wilson"
    auc_interval: AucMethod = "logit"
    resamples: int = RESAMPLES
    seed: int = 0
    icd_depth: int = 3
    """How many characters of an ICD-10 code are compared, not counting the dot."""
    matcher: str | Path | Matcher = "auto"
    """`auto` compares a closed list of classes exactly, and other free text by the built-in matcher."""

    def __post_init__(self) -> None:
        check_confidence(self.confidence)
        _check_choice("stage", self.stage, get_args(Stage))
        _check_choice("sampling", self.sampling, get_args(Sampling))
        _check_choice("interval", self.interval, get_args(ProportionMethod))
        _check_choice("auc_interval", self.auc_interval, get_args(AucMethod))
        for name, value, least, most in (
            ("resamples", self.resamples, 200, MAX_RESAMPLES),
            ("icd_depth", self.icd_depth, 3, 5),
        ):
            if not least <= value <= most:
                message = Phrase("{} must be from {:,} to {:,}, not {}.", "{}: допустимо от {:,} до {:,}, а не {}.")
                raise InputError(message.format(name, least, most, value))

    @property
    def representative(self) -> bool:
        return self.sampling not in NON_REPRESENTATIVE


def _check_choice(name: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        message = Phrase("{}: «{}» is unknown. {}", "{}: неизвестное значение «{}». {}")
        raise InputError(message.format(name, value, suggest(value, choices)))


def _check_share(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        message = Phrase(
            "{}: give a share from 0 to 1, such as 0.85 for 85%, not {:g}.",
            "{}: укажите долю от 0 до 1, например 0,85 для 85%, а не {:g}.",
        )
        raise InputError(message.format(name, value))
