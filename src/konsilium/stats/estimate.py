"""The one type that carries every reported number."""

import math
from dataclasses import dataclass
from typing import Self

from konsilium.language import Phrase


@dataclass(frozen=True)
class Estimate:
    """A value with its interval and the interval's method, or the reason why there is none."""

    value: float | None
    low: float | None
    high: float | None
    method: str
    reason: str | None = None

    @classmethod
    def undefined(cls, reason: str) -> Self:
        return cls(None, None, None, Phrase("none", "нет"), reason)

    def to_json(self) -> dict[str, object]:
        numbers = {"value": self.value, "low": self.low, "high": self.high}
        fields: dict[str, object] = {
            name: float(number) if number is not None and math.isfinite(number) else None
            for name, number in numbers.items()
        }
        fields["method"] = str(self.method)
        if self.reason is not None:
            fields["reason"] = str(self.reason)
        return fields

    def __str__(self) -> str:
        if self.value is None:
            return f"undefined ({self.reason})"
        if self.low is None or self.high is None:
            return f"{self.value:.3f}"
        return f"{self.value:.3f} ({self.low:.3f}–{self.high:.3f})"
