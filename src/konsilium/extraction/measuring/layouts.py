"""The ways in which a value stands to its name: after it, in a row under it, or with no name at all."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice

from konsilium.extraction.measuring.quantity import Quantity
from konsilium.extraction.measuring.recording import Name, Recorder
from konsilium.extraction.measuring.values import DURATION, OTHER, Gap, Reading, ValueReader
from konsilium.extraction.note import Note
from konsilium.text.phrases import Hit

_REACH = 160
_DIGIT = re.compile("[0-9]")
_BRACKET = re.compile(r"[ .]{0,2}\((?! ?(?:макс|max|мах|рабоч|[а-я ]*до \d+ ?/))[^()\n]{0,60}\)")
_REFERENCE_FIRST = re.compile(r" ?\([^()\n]{0,20}\d[^()\n]{0,20}\)(?=[ :=|-]{1,3}\d)")
_AMOUNT_OF_CHANGE = re.compile(r"\b(?:на|через|за) $")
_PERIOD = re.compile(r" (?:за|в течение) ")
_MONTH = r"\.(?:0[1-9]|1[0-2])(?![.,]?\d)"
# A date with no year reads as a number, but for «от» before it, a zero in front or a colon after it.
_CLOCK_OR_DAY = re.compile(
    rf"\d\d?:\d\d\b|(?:(?<=от )[1-3]\d|0[1-9]){_MONTH}(?! ?(?:до\b|[а-я]+/|ммоль))|[1-3]\d{_MONTH}(?=: ?\d)"
)
_QUALITY = re.compile(
    r"[ :=|-]{0,4}(?:(?P<negative>отриц[а-я]*|отр\b|не (?:обнаруж|выявл|найд)[а-я]*|нет\b|neg\b|отсутств[а-я]*)"
    r"|(?P<trace>следы)|(?P<positive>полож[а-я]*|обнаружен[аоы]?\b|\+{1,4}(?! ?\d)))"
)
_VALUE_BEFORE = re.compile(r"(?<![\d/-])(?<!\d[.,])\d[\d.,]*(?: ?(?:[-/]|из) ?\d[\d.,]*){0,4}[ -]{0,2}(?:х )?$")
_LEAD = re.compile(r"[^\d,;]*$")
_ROW_START = re.compile(r"[ |:=-]*\n{0,2}[ |]*")
_CELL = re.compile(r"(?: и)?[ |;/,]{0,40}(\d{1,9}(?:[.,]\d{1,6})?|-(?=[ |\n]))")
_ORDINAL_ENDING = re.compile(r"-(?:й|е|м|я|го|ой|ый)\b")
_WHOLE_WORD = re.compile("[а-я]{2}")
_ARROWS = ("→", "->", "-->", "=>")
_NARROWEST_PAIR = 15


class Layouts:
    __slots__ = ("_note", "_recorder", "_values")

    def __init__(self, note: Note, values: ValueReader, markers: list[Hit[str]]) -> None:
        self._note = note
        self._values = values
        self._recorder = Recorder(note, markers)

    def read_after(self, hit: Hit[Name], next_name: int) -> None:
        """The values between a name and the next one."""
        note = self._note
        if (quantity := hit[2][0].quantity) is None:
            return
        starts = note.tokens.starts
        position = note.tokens.ends[hit[1] - 1]
        limit = starts[next_name] if next_name < len(starts) else len(note.folded)
        if quality := _QUALITY.match(note.folded, position):
            self._recorder.add_quality(hit, str(quality.lastgroup), quality.end())
        elif _DIGIT.search(note.folded, position, min(limit, position + _REACH)):
            self._read_numbers(hit, quantity, position, limit)

    def _read_numbers(self, hit: Hit[Name], likeliest: Quantity, position: int, limit: int) -> None:
        note, values = self._note, self._values
        folded = note.folded
        unit, position = values.unit_before_value(folded, position)
        if reference := _REFERENCE_FIRST.match(folded, position):
            position = reference.end()
        sentence_end = note.tokens.ends[note.sentence(hit[1] - 1)[1] - 1]
        found: Quantity | None = None
        lead = ""
        while len(lead) < _REACH and (digit := _DIGIT.search(folded, position, min(limit, position + _REACH))):
            start = digit.start()
            lead += folded[position:start]
            if position := self._end_of_date(start):
                lead += " "
                continue
            gap = values.gap(lead)
            if gap is Gap.BLOCKED and (change := _AMOUNT_OF_CHANGE.search(lead)):  # «снизился на 4 кг до 70 кг»
                position, lead = values.read(folded, start).end, lead[: change.start()] + "до "
                continue
            if gap is Gap.BLOCKED or (start >= sentence_end and (found or gap is not Gap.MARKS or "." in lead)):
                return
            reading = values.read(folded, start)
            position = reading.end
            if reading.unit == DURATION or _is_ordinal(folded, reading, lead):
                lead += " до "
                continue
            if lead.endswith(" -") and _PERIOD.match(folded, position):  # «вес -3 кг за месяц»
                return
            if found is not None:
                if not _follows_on(found, reading, gap, lead):
                    return
                self._recorder.add(found, reading, hit[0], start, lead, doubtful=True)
            else:
                if not likeliest.rule.loose:
                    if gap is Gap.LOOSE:
                        return
                    reading = self._past_reference_range(reading)
                reading = reading if reading.unit or not unit else reading._replace(unit=unit)
                if (found := self._recorder.add_named(hit, reading, gap, lead)) is None:
                    return
            bracket = _BRACKET.match(folded, reading.end)
            position, lead = bracket.end() if bracket else reading.end, ""

    def _end_of_date(self, digit: int) -> int:
        """The end of the date or time of day that this digit is in, or 0."""
        dates = self._note.dates
        if dates and (place := bisect_left(dates, (digit + 1,))) and dates[place - 1][1] > digit:
            end = dates[place - 1][1]
            return end + 1 if self._note.folded.startswith("г", end) else end
        clock = _CLOCK_OR_DAY.match(self._note.folded, digit)
        return clock.end() if clock else 0

    def _past_reference_range(self, reading: Reading) -> Reading:
        """In the row «Гемоглобин 120-160 г/л 135» the result comes last."""
        folded = self._note.folded
        cell = _CELL.match(folded, reading.end) if len(reading.groups[0]) == 2 else None
        if not cell or cell[1] == "-" or folded[reading.end] not in " |":
            return reading
        result = self._values.read(folded, cell.start(1))
        is_result = len(result.groups[0]) == 1 and result.unit not in (DURATION, OTHER)
        return result._replace(unit=result.unit or reading.unit) if is_result else reading

    def read_rows(self, names: Sequence[Hit[Name]]) -> bool:
        """Values in the order of the names, on the same line or on the lines below."""
        folded = self._note.folded
        position = self._note.tokens.ends[names[-1][1] - 1]
        widths = [2 if (quantity := hit[2][0].quantity) and quantity.second else 1 for hit in names]
        found = False
        while (row := _ROW_START.match(folded, position)) and (not found or "\n" in row[0]):
            position = self._end_of_date(row.end()) or row.end()
            cells: list[Reading] = []
            while len(cells) <= sum(widths) and (cell := _CELL.match(folded, position)):
                unit, position = self._values.unit_after_value(folded, cell.end())
                groups = [] if cell[1] == "-" else [[float(cell[1].replace(",", "."))]]
                cells.append(Reading(cell.start(1), position, groups, unit))
            if len(cells) != sum(widths):
                break
            found = True
            remaining = iter(cells)
            for hit, width in zip(names, widths, strict=True):
                own = list(islice(remaining, width))
                if groups := [group for cell_read in own for group in cell_read.groups]:
                    reading = Reading(own[0].start, own[-1].end, groups, own[-1].unit)
                    self._recorder.add_named(hit, reading, Gap.MARKS, "", apart=True)
        return found

    def read_unnamed(self, sign: int, quantity: Quantity, near: Sequence[str]) -> None:
        """A value that is known by the token `sign`, its unit or its slash, with one of the words `near` about."""
        note = self._note
        folded, offset = note.folded, note.tokens.starts[sign]
        before = _VALUE_BEFORE.search(folded, max(0, offset - 26), offset)
        if not before or before.start() in self._recorder.taken or self._end_of_date(before.start()):
            return
        reading = self._values.read(folded, before.start())
        groups = reading.groups
        is_whole = len(groups) == 2 if quantity.second else groups[1:] in ([], [[quantity.high]])  # «7 из 10»
        if reading.end <= offset or not is_whole:
            return
        if quantity.second and groups[0][0] - groups[1][0] < _NARROWEST_PAIR:
            return
        first, after = note.sentence(sign)
        since = max(note.tokens.starts[first], reading.start - _REACH)
        around = folded[since : min(note.tokens.ends[after - 1], reading.end + 20)]
        words = _LEAD.search(folded, max(since, reading.start - 40), reading.start)
        lead = words[0] if words else ""
        if not self._values.is_blocking(lead) and (not near or any(word in around for word in near)):
            self._recorder.add(quantity, reading, note.token_at(reading.start), reading.start, lead, doubtful=True)


def _is_ordinal(folded: str, reading: Reading, lead: str) -> bool:
    """The digit in «Пульс1 116» or «на 5-й день» numbers something and is not the value."""
    end = reading.end
    if not lead and end - reading.start == 1:
        return folded[end : end + 1] == " " and folded[end + 1 : end + 2].isdigit()
    return _ORDINAL_ENDING.match(folded, end) is not None


def _follows_on(quantity: Quantity, reading: Reading, gap: Gap, lead: str) -> bool:
    """Whether a later number is one more value of the same feature: «днём 110, ночью 90»."""
    if quantity.second is not None and len(reading.groups) == 2:
        return True
    if lead.strip() in _ARROWS:
        return True
    if reading.groups[0][0] > 2 * reading.groups[0][-1]:  # «в 19,30 - 6,2» is a time and a value
        return False
    if ";" in lead or not (quantity.rule.loose or _WHOLE_WORD.search(lead)):
        return gap is Gap.LINKING and bool(reading.unit)
    return gap is Gap.LINKING or (gap is Gap.MARKS and bool(reading.unit) and "," in lead and "(" not in lead)
