"""Decides which feature a value is, and adds it to the note, converted or flagged."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from konsilium.extraction.measuring.quantity import Quantity
from konsilium.extraction.measuring.specimens import NEWBORN, specimen_at
from konsilium.extraction.measuring.values import Gap, Reading, comparator
from konsilium.extraction.note import Note
from konsilium.text.lemmas import grammemes
from konsilium.text.phrases import Hit

# Of «41х56 мм» it is not known which side is the diameter.
_NEXT_SIDE = re.compile(r" ?[хx*×] ?\d")
_USUAL_SPECIMENS = (None, "blood")
# Two ends of a range of systolic pressures are never as far apart as «130-80».
_PAIR_RATIO, _HIGHEST_SECOND = 1.4, 100


class Name(NamedTuple):
    quantity: Quantity | None
    """None for a phrase that only masks a shorter one."""
    weak: bool = False
    section: str | None = None


class Recorder:
    __slots__ = ("_blood_since", "_markers", "_note", "taken")

    def __init__(self, note: Note, markers: list[Hit[str]]) -> None:
        self._note = note
        self._markers = markers
        self._blood_since = -1
        self.taken: set[int] = set()
        """Where the values that have found their feature start."""

    def add_named(self, hit: Hit[Name], reading: Reading, gap: Gap, lead: str, apart: bool = False) -> Quantity | None:
        """Choose among the features of that name by section, specimen, unit and plausibility.

        The span of a value that stands `apart` from its name, in a row of others, is the value alone.
        """
        note = self._note
        first, _, names = hit
        able = [
            quantity
            for quantity, weak, section in names
            if not section or section == note.section(first)
            if quantity and not (weak and (gap is Gap.LOOSE or (quantity.second and len(reading.groups) == 1)))
        ]
        able = self._in_place(able, first, reading.start, reading.end)
        number, unit = reading.groups[0][0], reading.unit
        if not unit and able and able[0].rule.unit == "mm" and _NEXT_SIDE.match(note.folded, reading.end):
            return None
        doubtful = gap is Gap.LOOSE or all(name.weak for name in names)
        for chosen in able:
            if chosen.convert(number, unit) is not None:
                break
        else:
            # A unit of concentration that the test does not list is flagged; any other tells that this is no result.
            fitting = [quantity for quantity in able if unit in quantity.factors]
            if not fitting and "/" in unit[1:] and unit.endswith(("L", "л", "l")):
                fitting = [quantity for quantity in able if quantity.rule.specimen]
            if doubtful or not fitting or _is_day_and_month(reading):
                return None
            chosen = fitting[0]
        rule = chosen.rule
        if not unit and len(reading.groups[0]) > 1 and rule.specimen_required and rule.unit.startswith("10*"):
            return None  # «лейкоциты 5-10» is a count under the microscope
        if rule.specimen == "blood" and not rule.specimen_required:
            self._blood_since = first
        first = note.token_at(reading.start) if apart else first
        return chosen if self.add(chosen, reading, first, note.tokens.starts[first], lead, doubtful) else None

    def add_quality(self, hit: Hit[Name], quality: str, end: int) -> None:
        note = self._note
        first, after, names = hit
        able = [name.quantity for name in names if name.quantity and not name.weak]
        for quantity in self._in_place(able, first, note.tokens.ends[after - 1], end)[:1]:
            if quantity.rule.qualitative and not (context := note.context(first, after)).advice:
                rule, context = quantity.rule, context._replace(assertion="present")
                span = note.tokens.starts[first], end
                note.add(
                    quantity.name, rule.kind, "category", quality, *span, context, None, rule.code, quantity.details
                )

    def add(self, quantity: Quantity, reading: Reading, first: int, start: int, lead: str, doubtful: bool) -> bool:
        """A value that cannot be true is flagged, or left out where it was `doubtful` that it is this feature."""
        note = self._note
        _, end, groups, unit = reading
        parts = _parts(quantity, groups)
        values = [(part, number, part.convert(number, unit)) for part, numbers in parts for number in numbers]
        is_reversed = len(parts) == 2 and max(parts[0][1]) <= min(parts[1][1])  # «АД 80/120»
        if is_reversed and all(value is not None for _, _, value in values):
            values = [(part, number, None) for part, number, _ in values]
        if not values or (doubtful and any(value is None for _, _, value in values)):
            return False
        self.taken.add(reading.start)
        after = note.token_at(end - 1) + 1
        context = note.context(first, after)
        sign = comparator(lead) if lead != " " else None
        if context.advice or (context.condition and (sign or _is_instruction(note.tokens.words[after : after + 2]))):
            return True
        if context.assertion != "present":
            context = context._replace(assertion="present")
        for part, number, value in values:
            details = part.details
            if sign:
                details = {**(details or {}), "comparator": sign}
            if value != number:
                details = {**(details or {}), "written": number, "written_unit": unit or None}
            flag = None if value is not None else "implausible" if unit in part.factors else "unknown_unit"
            rule = part.rule
            note.add(part.name, rule.kind, "number", value, start, end, context, rule.unit, rule.code, details, flag)
        return True

    def _in_place(self, able: list[Quantity], first: int, start: int, end: int) -> list[Quantity]:
        """Those that can stand in this section and under this specimen, likeliest first."""
        note = self._note
        if len(able) == 1 and not (able[0].rule.sections or able[0].rule.specimen_required):
            return able
        section = note.section(first) or "none"
        able = [quantity for quantity in able if not quantity.rule.sections or section in quantity.rule.sections]
        place = first, note.token_at(start), note.token_at(end)
        specimen = (self._markers and specimen_at(note, self._markers, *place, self._blood_since)) or "blood"
        own = [quantity for quantity in able if quantity.rule.specimen == specimen]
        rest = [quantity for quantity in able if quantity.rule.specimen != specimen]
        usual = [
            quantity
            for quantity in rest
            if quantity.rule.specimen in _USUAL_SPECIMENS
            and (specimen == NEWBORN or not quantity.rule.specimen_required)
        ]
        return own + usual + [other for other in rest if other not in usual and not other.rule.specimen_required]


def _is_day_and_month(reading: Reading) -> bool:
    return len(reading.groups) == 2 and reading.groups[0][0] <= 31 and reading.groups[1][0] <= 12


def _is_instruction(words: list[str]) -> bool:
    """«При АД 160/100 принять…»."""
    return any("INFN" in grammemes(word) for word in words)


def _parts(quantity: Quantity, groups: list[list[float]]) -> Sequence[tuple[Quantity, list[float]]]:
    """Which numbers belong to the feature, and which to the second of its pair."""
    second, leading = quantity.second, groups[0]
    if second is None:
        return [(quantity, leading)] if len(groups) == 1 or not quantity.rule.loose else []
    if len(groups) > 2 and all(len(group) > 1 for group in groups[1:-1]):  # 130/80-140/85-150/90
        firsts = [*leading, *(number for group in groups[1:-1] for number in group[1:])]
        return [(quantity, firsts), (second, [*(group[0] for group in groups[1:-1]), *groups[-1]])]
    if len(groups) == 2 and len(groups[1]) == 2 and groups[1][1] >= max(leading) > groups[1][0]:  # 170/100-200/?
        return [(quantity, [*leading, groups[1][1]]), (second, groups[1][:1])]
    if len(groups) == 2 and len(groups[1]) == 2 and groups[1][0] < leading[0] < groups[1][1] and len(leading) == 1:
        return [(quantity, [*leading, groups[1][1]]), (second, groups[1][:1])]  # 130/80-150/
    if len(groups) == 1 and len(leading) == 2 and leading[1] < min(_HIGHEST_SECOND, leading[0] / _PAIR_RATIO):
        return [(quantity, leading[:1]), (second, leading[1:])]
    return list(zip((quantity, second), groups, strict=False))
