"""What an algorithm declares that it needs, and what was found for it."""

import datetime
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from konsilium.language import Label, Phrase

Value = bool | float | str
RefusalKind = Literal["population", "missing", "stale", "implausible", "conflict", "pending"]


class Refusal(NamedTuple):
    """Why there is no answer (6.3.3)."""

    kind: RefusalKind
    input: str | None
    reason: str


class Reading(NamedTuple):
    """An input's value and where it came from, or the fault that leaves it without one."""

    value: Value | None = None
    fault: Refusal | None = None
    date: datetime.date | None = None
    record: str | None = None
    sentence: str | None = None
    unrecorded: bool = False
    """The profile does not mention it, which this input takes for «no»."""
    until: datetime.date | None = None
    """The last day on which the same profile gives the same reading."""


@dataclass(frozen=True)
class Input:
    name: str
    """Its key in a plain row."""
    type: Literal["number", "binary", "category"] = "number"
    label: Label = ""
    unit: str | None = None
    """UCUM. A plain row gives its numbers in this unit."""
    plausible: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    required: bool = True
    """An optional input that is missing or stale reaches the algorithm as None."""
    feature: str | None = None
    """The profile's feature. By default it is `name`, unless diagnoses or drugs are given."""
    diagnoses: tuple[str, ...] = ()
    """ICD-10 codes or their beginnings, any of which makes a binary input true."""
    drugs: tuple[str, ...] = ()
    """The same for ATC codes."""
    subject: Literal["patient", "family"] = "patient"
    max_age_days: int | None = None
    unrecorded: Literal["missing", "no", "lower_bound"] = "missing"
    """What a profile's silence means for a binary input.

    `lower_bound` is for one whose yes can only raise the score: silence stands for no only in a positive answer.
    """

    def __post_init__(self) -> None:
        if (self.type == "category") != bool(self.choices):
            raise ValueError(f"{self.name}: a category, and only a category, takes choices")
        if self.type != "binary" and (self.diagnoses or self.drugs or self.unrecorded != "missing"):
            raise ValueError(f"{self.name}: only a binary input takes diagnoses, drugs or unrecorded")

    def refuse(self, kind: RefusalKind, reason: Phrase, *values: object) -> Reading:
        named = Phrase("{}: {}", "{}: {}").format(self.label or self.name, reason.format(*values))
        return Reading(fault=Refusal(kind, self.name, named))

    def missing(self) -> Reading:
        return self._missing

    @cached_property
    def _missing(self) -> Reading:
        return self.refuse("missing", Phrase("no value", "нет значения"))

    def check(self, value: object) -> Reading:
        """A value of the declared type and range, or the reason why it is not one."""
        if self.type == "binary":
            if isinstance(value, bool):
                return Reading(value)
            return self.refuse("implausible", Phrase("must be yes or no", "нужно «да» или «нет»"))
        if self.type == "category":
            if isinstance(value, str) and value in self.choices:
                return Reading(value)
            wanted = Phrase("must be one of: {}", "нужно одно из: {}")
            return self.refuse("implausible", wanted, ", ".join(self.choices))
        if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
            return self.refuse("implausible", Phrase("must be a number", "нужно число"))
        if self.plausible and not self.plausible[0] <= value <= self.plausible[1]:
            outside = Phrase("{:g} is outside the plausible {:g}–{:g}", "{:g} вне правдоподобных пределов {:g}–{:g}")
            return self.refuse("implausible", outside, value, *self.plausible)
        return Reading(float(value))
