"""Joins the names of measurements to their values, in prose, in lists and in flattened tables."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from konsilium.extraction.measuring.quantity import Quantity
from konsilium.extraction.measuring.specimens import specimen_at
from konsilium.extraction.measuring.values import DURATION, OTHER, Gap, Reading, ValueReader, comparator
from konsilium.extraction.note import Note
from konsilium.extraction.rules import RuleFile
from konsilium.text.phrases import Hit, Lexicon

_REACH = 160
_DIGIT = re.compile("[0-9]")
_BRACKET = re.compile(r"[ .]{0,2}\((?! ?(?:макс|max|мах|[а-я ]*до \d+ ?/))[^()\n]{0,60}\)")
_MASKED_DATE = re.compile(r"\*?\bдата\b\*?")
_CLOCK = re.compile(r"\d\d?:\d\d\b")
_QUALITY = re.compile(
    r"[ :=|-]{0,4}(?:(?P<negative>отриц[а-я]*|отр\b|не (?:обнаруж|выявл|найд)[а-я]*|нет\b|neg\b|отсутств[а-я]*)"
    r"|(?P<trace>следы)|(?P<positive>полож[а-я]*|обнаружен[аоы]?\b|\+{1,4}(?! ?\d)))"
)
_VALUE_BEFORE = re.compile(r"(?<![\d.,/-])\d[\d.,/ -]{0,24}(?:х )?$")
_ROW_START = re.compile(r"[ |:=-]*\n?[ |]*")
_CELL = re.compile(r"[ |;/,]*(\d+(?:[.,]\d+)?|-(?=[ |\n]))")


class _Name(NamedTuple):
    quantity: Quantity | None
    """None for a phrase that only masks a shorter one."""
    weak: bool = False


class Measurements:
    def __init__(self, rules: RuleFile, lexicon: Lexicon) -> None:
        self.quantities = {name: Quantity(name, rule) for name, rule in rules.measurements.items()}
        for quantity in self.quantities.values():
            quantity.second = self.quantities[quantity.rule.second] if quantity.rule.second else None
        self.values = ValueReader(rules.units, rules.words)
        self._names = lexicon.index(self._entries())
        self._specimens = lexicon.index(
            (phrase, name) for name, phrases in rules.specimens.items() for phrase in phrases
        )
        self._bare_units = lexicon.index(
            (phrase, quantity) for quantity in self.quantities.values() for phrase in quantity.rule.bare_units
        )

    def _entries(self) -> Iterator[tuple[str, _Name]]:
        for quantity in self.quantities.values():
            yield from ((phrase, _Name(quantity)) for phrase in quantity.rule.names)
            yield from ((phrase, _Name(quantity, weak=True)) for phrase in quantity.rule.weak_names)
            yield from ((phrase, _Name(None)) for phrase in quantity.rule.unless)

    def __call__(self, note: Note) -> None:
        hits = note.find(self._names)
        if not hits and "9" not in note.tokens.shapes:
            return
        reader = _NoteReader(note, self.values, note.find(self._specimens) if hits else [])
        number = 0
        while number < len(hits):
            chain = _chain(note, hits, number)
            if len(chain) == 1 or not reader.read_row(chain):
                for offset, hit in enumerate(chain, number + 1):
                    reader.read_named(hit, hits[offset][0] if offset < len(hits) else len(note.spelt))
            number += len(chain)
        if "9" in note.tokens.shapes:
            for unit in note.find(self._bare_units):
                reader.read_bare(unit)


def _chain(note: Note, hits: list[Hit[_Name]], number: int) -> list[Hit[_Name]]:
    """Names that follow one another with no values between them: «Рост/вес/ИМТ», or the head of a table."""
    end = number + 1
    while end < len(hits) and note.tokens.shapes[hits[end - 1][1] : hits[end][0]] in ("", "/", "|", ",", ";"):
        end += 1
    return hits[number:end]


class _NoteReader:
    __slots__ = ("markers", "note", "taken", "values")

    def __init__(self, note: Note, values: ValueReader, markers: list[Hit[str]]) -> None:
        self.note = note
        self.values = values
        self.markers = markers
        self.taken: set[int] = set()

    def read_named(self, hit: Hit[_Name], next_name: int) -> None:
        note = self.note
        first, after, names = hit
        if (lead := names[0].quantity) is None:
            return
        folded, tokens = note.folded, note.tokens
        position = tokens.ends[after - 1]
        if lead.rule.loose or not (quality := _QUALITY.match(folded, position)):
            limit = tokens.starts[next_name] if next_name < len(tokens.starts) else len(folded)
            if _DIGIT.search(folded, position, min(limit, position + _REACH)):
                self._read_values(hit, lead.rule.loose, position, limit)
        elif able := [name.quantity for name in names if name.quantity and name.quantity.rule.qualitative]:
            for quantity in self._by_specimen(able, first, after, note.token_at(quality.end()))[:1]:
                if not (context := note.context(first, after)).advice:
                    rule, context = quantity.rule, context._replace(assertion="present")
                    span = tokens.starts[first], quality.end()
                    note.add(quantity.name, rule.kind, "category", quality.lastgroup, *span, context, code=rule.code)

    def _read_values(self, hit: Hit[_Name], loose: bool, position: int, limit: int) -> None:
        note, values = self.note, self.values
        folded = note.folded
        unit, position = values.unit_before_value(folded, position)
        sentence_end = note.tokens.ends[note.sentence(hit[1] - 1)[1] - 1]
        found: Quantity | None = None
        lead = ""
        while digit := _DIGIT.search(folded, position, min(limit, position + _REACH)):
            start = digit.start()
            lead += folded[position:start]
            if skipped := self._end_of_date(start):
                position = skipped
                continue
            gap = values.gap(_MASKED_DATE.sub("", lead) if "дата" in lead else lead)
            if gap is Gap.BLOCKED or (start >= sentence_end and (found or gap is not Gap.MARKS or "." in lead)):
                return
            reading = values.read(folded, start)
            position = reading.end
            if reading.unit == DURATION or (found is None and _is_ordinal(folded, reading, lead)):
                lead += " в "
                continue
            if found is None:
                if gap is Gap.LOOSE and not loose:
                    return
                if not loose and len(reading.groups[0]) == 2:
                    reading = self._after_reference_range(reading)
                reading = reading if reading.unit or not unit else reading._replace(unit=unit)
                if not (found := self._first_value(hit, reading, gap, lead)):
                    if loose and reading.groups[0][0] < 10 and reading.unit == "" and lead.endswith("("):
                        continue
                    return
            elif _follows_on(found, reading, gap, lead):
                self._add(found, reading, hit[0], reading.start, lead, doubtful=True)
            else:
                return
            bracket = _BRACKET.match(folded, reading.end)
            position, lead = bracket.end() if bracket else reading.end, ""

    def _end_of_date(self, digit: int) -> int:
        dates = self.note.dates
        if dates and (place := bisect_left(dates, (digit + 1,))) and dates[place - 1][1] > digit:
            return dates[place - 1][1]
        clock = _CLOCK.match(self.note.folded, digit)
        return clock.end() if clock else 0

    def _after_reference_range(self, reading: Reading) -> Reading:
        """In the row «Гемоглобин 120-160 г/л 135» the result comes last."""
        folded = self.note.folded
        cell = _CELL.match(folded, reading.end)
        if not cell or cell[1] == "-" or folded[reading.end] not in " |":
            return reading
        result = self.values.read(folded, cell.start(1))
        is_result = len(result.groups[0]) == 1 and result.unit not in (DURATION, OTHER)
        return result._replace(unit=result.unit or reading.unit) if is_result else reading

    def _first_value(self, hit: Hit[_Name], reading: Reading, gap: Gap, lead: str) -> Quantity | None:
        """Choose among the features of that name, and add the value."""
        note = self.note
        first, _, names = hit
        section = note.section(first) or "none"
        able = [
            quantity
            for quantity, weak in names
            if quantity and not (weak and gap is Gap.LOOSE)
            if not quantity.rule.sections or section in quantity.rule.sections
        ]
        if self.markers:
            able = self._by_specimen(able, first, note.token_at(reading.start), note.token_at(reading.end))
        elif len(able) > 1:
            able.sort(key=lambda quantity: quantity.rule.specimen not in (None, "blood"))
        number, unit = reading.groups[0][0], reading.unit
        chosen = next((quantity for quantity in able if quantity.convert(number, unit) is not None), None)
        doubtful = gap is Gap.LOOSE or all(name.weak for name in names)
        if chosen is None:
            fitting = [quantity for quantity in able if unit in quantity.factors]
            is_lab_unit = "/" in unit and bool(able) and able[0].rule.specimen is not None and unit != "/[HPF]"
            if doubtful or not (fitting or is_lab_unit):
                return None
            chosen = (fitting or able)[0]
        if not unit and len(reading.groups[0]) > 1 and chosen.rule.specimen_required and not chosen.rule.loose:
            return None  # «лейкоциты 5-10» is a count under the microscope
        return chosen if self._add(chosen, reading, first, note.tokens.starts[first], lead, doubtful) else None

    def _by_specimen(self, able: list[Quantity], first: int, value_first: int, value_after: int) -> list[Quantity]:
        specimen = specimen_at(self.note, self.markers, first, value_first, value_after) or "blood"
        own = [quantity for quantity in able if quantity.rule.specimen == specimen]
        usual = [quantity for quantity in able if quantity.rule.specimen in (None, "blood") and quantity not in own]
        if specimen not in ("blood", "newborn"):
            usual = [quantity for quantity in usual if not quantity.rule.specimen_required]
        return own + usual or [quantity for quantity in able if not quantity.rule.specimen_required]

    def read_row(self, chain: Sequence[Hit[_Name]]) -> bool:
        """Values in the order of the names, on the same line or on the lines below."""
        note = self.note
        folded = note.folded
        position = note.tokens.ends[chain[-1][1] - 1]
        found = False
        while row := _ROW_START.match(folded, position):
            position = self._end_of_date(row.end()) or row.end()
            cells = []
            while len(cells) <= len(chain) and (cell := _CELL.match(folded, position)):
                cells.append(cell)
                position = cell.end()
            if len(cells) != len(chain) or (found and "\n" not in row[0]):
                break
            found = True
            for hit, cell in zip(chain, cells, strict=True):
                if cell[1] != "-":
                    reading = Reading(*cell.span(1), [[float(cell[1].replace(",", "."))]], "")
                    self._first_value(hit, reading, Gap.MARKS, "")
        return found

    def read_bare(self, unit: Hit[Quantity]) -> None:
        """A value with no name, known by its unit: «120/80 мм рт. ст.»."""
        note = self.note
        first, _, (quantity, *_) = unit
        starts = note.tokens.starts
        before = _VALUE_BEFORE.search(note.folded, max(0, starts[first] - 26), starts[first])
        if not before or before.start() in self.taken:
            return
        reading = self.values.read(note.folded, before.start())
        if reading.end <= starts[first] or (quantity.second is not None and len(reading.groups) != 2):
            return
        sentence_first, sentence_after = note.sentence(first)
        since = max(starts[sentence_first], reading.start - _REACH)
        near = note.folded[since : min(note.tokens.ends[sentence_after - 1], reading.end + 20)]
        lead = re.split(r"[\d,;]", note.folded[max(since, reading.start - 40) : reading.start])[-1]
        if self.values.gap(lead) is not Gap.BLOCKED and any(word in near for word in quantity.rule.bare_near or [""]):
            self._add(quantity, reading, note.token_at(reading.start), reading.start, lead, doubtful=True)

    def _add(self, quantity: Quantity, reading: Reading, first: int, start: int, lead: str, doubtful: bool) -> bool:
        """A value that cannot be true is flagged, or left out where it was `doubtful` that it is this feature."""
        note = self.note
        groups, unit = reading.groups, reading.unit
        if quantity.second is None:
            parts = [(quantity, groups[0])] if len(groups) == 1 or not doubtful else []
        else:
            parts = list(zip((quantity, quantity.second), groups, strict=False))
            if len(groups) == 3 and len(groups[1]) > 1:  # 130/80-150/90
                parts = [(quantity, [*groups[0], *groups[1][1:]]), (quantity.second, [groups[1][0], *groups[2]])]
            elif len(groups) == 1 and len(groups[0]) == 2 and groups[0][0] > 1.4 * groups[0][1] < 1.4 * 100:
                parts = [(quantity, groups[0][:1]), (quantity.second, groups[0][1:])]
        values = [(part, number, part.convert(number, unit)) for part, numbers in parts for number in numbers]
        if not values or (doubtful and any(value is None for _, _, value in values)):
            return False
        self.taken.add(reading.start)
        context = note.context(first, note.token_at(reading.end - 1) + 1)
        sign = comparator(lead) if len(lead) > 1 or lead in "<>" else None
        if context.advice or (context.condition and sign):
            return True
        if context.assertion != "present":
            context = context._replace(assertion="present")
        for part, number, value in values:
            rule = part.rule
            details: dict[str, object] | None = {"specimen": rule.specimen} if rule.specimen else None
            flag = None if value is not None else "implausible" if unit in part.factors else "unknown_unit"
            if sign:
                details = (details or {}) | {"comparator": sign}
            if value != number:
                details = (details or {}) | {"written": number, "written_unit": unit or None}
            note.add(
                part.name, rule.kind, "number", value, start, reading.end, context, rule.unit, rule.code, details, flag
            )
        return True


def _is_ordinal(folded: str, reading: Reading, lead: str) -> bool:
    """The digit in «Пульс1 116» or «на 5-й день» numbers something and is not the value."""
    after = folded[reading.end : reading.end + 3]
    is_small = reading.end - reading.start == 1
    return (is_small and not lead and after[:1] == " " and after[1:2].isdigit()) or after[:2] in ("-й", "-е", "-м")


def _follows_on(quantity: Quantity, reading: Reading, gap: Gap, lead: str) -> bool:
    """Whether a later number is one more value of the same feature: «днём 110, ночью 90»."""
    if quantity.second is not None and len(reading.groups) == 2:
        return True
    if reading.unit == "":
        return gap is Gap.LINKING and ";" not in lead
    return gap is Gap.LINKING or (gap is Gap.MARKS and ";" not in lead and "(" not in lead and quantity.rule.loose)
