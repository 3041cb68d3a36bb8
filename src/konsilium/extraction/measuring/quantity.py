"""One measurable feature: its units, and which values can be true."""

from konsilium.extraction.rules import MeasurementRule


class Quantity:
    __slots__ = ("details", "factors", "high", "low", "name", "rule", "second")

    def __init__(self, name: str, rule: MeasurementRule) -> None:
        self.name = name
        self.rule = rule
        self.details: dict[str, object] | None = {"specimen": rule.specimen} if rule.specimen else None
        self.low, self.high = rule.plausible
        self.second: Quantity | None = None
        self.factors: dict[str, tuple[float, ...]] = {rule.unit: (1,)} | ({} if rule.unit_required else {"": (1,)})
        self.factors |= {unit: value if isinstance(value, tuple) else (value,) for unit, value in rule.units.items()}

    def convert(self, number: float, unit: str) -> float | None:
        """The number in the feature's own unit; None when the unit does not fit or the result cannot be true."""
        if not unit and (unitless := self.rule.unitless):
            return number if unitless[0] <= number <= unitless[1] else None
        for factor in self.factors.get(unit, ()):
            value = number if factor == 1 else float(f"{number * factor + self.rule.offsets.get(unit, 0):.6g}")
            if self.low <= value <= self.high:
                return value
        return None
