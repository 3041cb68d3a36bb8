"""Whom an algorithm is for."""

from dataclasses import dataclass

from konsilium.algorithms.inputs import Input, Value
from konsilium.language import Phrase


@dataclass(frozen=True)
class Limit:
    """A condition on one input; the ends are included. An optional input with no value meets it."""

    input: str
    minimum: float | None = None
    maximum: float | None = None
    equals: Value | None = None

    def admits(self, value: Value | None) -> bool:
        if value is None:
            return True
        if self.equals is not None:
            return value == self.equals
        too_low = self.minimum is not None and float(value) < self.minimum
        return not (too_low or (self.maximum is not None and float(value) > self.maximum))

    def fits(self, declared: Input) -> bool:
        """Whether it is a condition that the input can meet."""
        has_ends = self.minimum is not None or self.maximum is not None
        if self.equals is None:
            return has_ends and declared.type == "number"
        return not has_ends and declared.check(self.equals).fault is None

    def describe(self, declared: Input) -> Phrase:
        label = declared.label or declared.name
        if self.equals is True:
            return Phrase("only with {}", "{} — обязательное условие").format(label)
        if self.equals is False:
            return Phrase("not with {}", "{} — критерий исключения").format(label)
        if self.equals is not None:
            return Phrase("{} = {}", "{} = {}").format(label, self.equals)
        if self.maximum is None:
            return Phrase("{} ≥ {:g}", "{} ≥ {:g}").format(label, self.minimum)
        if self.minimum is None:
            return Phrase("{} ≤ {:g}", "{} ≤ {:g}").format(label, self.maximum)
        return Phrase("{} from {:g} to {:g}", "{} от {:g} до {:g}").format(label, self.minimum, self.maximum)
