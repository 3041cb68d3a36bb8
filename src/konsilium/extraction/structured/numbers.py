"""Measurements in cells: «36,6», «120/80», «<0,5», «13 г/дл», «отриц.»."""

import math
import re
from collections.abc import Sequence

from konsilium.extraction.feature import FLAGGED, Feature
from konsilium.extraction.measuring.quantity import Quantity
from konsilium.extraction.measuring.values import ValueReader, comparator
from konsilium.extraction.structured.cells import yes_or_no
from konsilium.text.folding import fold_text

_SIGN = re.compile(r"[^\d]{0,10}(?=[0-9])")
_ANNOTATION = re.compile(r"^1(?=/)|\{[a-z]+\}(?=/)")


class NumberCells:
    def __init__(self, values: ValueReader) -> None:
        self._values = values

    @staticmethod
    def plain(cell: object) -> float | None:
        try:
            number = float(str(cell).replace(",", "."))
        except ValueError:
            return None
        return number if math.isfinite(number) else None

    def known_unit(self, quantity: Quantity, written: str) -> str:
        """The UCUM code, in whatever case or language it was written; empty for what is no unit."""
        folded = _ANNOTATION.sub("", fold_text(written).strip())
        return next((unit for unit in quantity.factors if unit.lower() == folded), self._values.unit_code(folded))

    def read(self, quantities: Sequence[Quantity], cell: object, unit: str | None) -> list[Feature]:
        """Of several features with one name, the unit chooses. A cell that cannot be read gives a value of None."""
        quantity = quantities[0]
        code = (self.known_unit(quantity, unit) or unit) if unit else ""
        sign = None
        if (number := self.plain(cell)) is not None:
            groups = [[number]]
        else:
            folded = fold_text(str(cell)).strip().rstrip(".")
            lead = _SIGN.match(folded)
            sign = comparator(lead[0]) if lead else None
            reading = self._values.read(folded, lead.end()) if lead and (sign or not lead[0]) else None
            if not reading or reading.end < len(folded) or len(reading.groups) > (2 if quantity.second else 1):
                return [_quality(quantity, cell)]
            groups, code = reading.groups, reading.unit or code
        quantity = next((each for each in quantities if code in each.factors), quantity)
        parts = zip(filter(None, (quantity, quantity.second)), groups, strict=False)
        return [_measurement(part, number, code, sign) for part, numbers in parts for number in numbers]


def _quality(quantity: Quantity, cell: object) -> Feature:
    rule = quantity.rule
    if rule.qualitative and (answer := yes_or_no(cell)) is not None:
        return Feature(quantity.name, rule.kind, "category", "positive" if answer else "negative", code=rule.code)
    return Feature(quantity.name, rule.kind, "number", None, rule.unit, rule.code)


def _measurement(quantity: Quantity, number: float, unit: str, sign: str | None) -> Feature:
    rule = quantity.rule
    value = quantity.convert(number, unit)
    details: dict[str, object] = {"specimen": rule.specimen} if rule.specimen else {}
    if sign:
        details["comparator"] = sign
    if value != number:
        details |= {"written": number, "written_unit": unit or None}
    flag = None if value is not None else "implausible" if unit in quantity.factors else "unknown_unit"
    name = quantity.name + FLAGGED if flag else quantity.name
    return Feature(name, rule.kind, "number", value, rule.unit, rule.code, flag=flag, details=details)
