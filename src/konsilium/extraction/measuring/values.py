"""Reads numbers with their unit, and judges the words that lead up to them."""

import re
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from konsilium.text.folding import fold_text, skeleton
from konsilium.text.memo import Memo

# The units of other things: a number with one of these is no value of any measurement that does not list it.
DURATION, OTHER = "duration", "other"

# A space after the decimal comma is read only where it cannot be a list: «37, 4», «0, 67», «2, 23 ммоль/л».
_SPACED_DECIMALS = r"(?<=\b3\d), \d(?![\d.,]?\d)|(?<=\b0), \d{1,6}|(?<=\b\d), \d\d?(?= ?мк?м?оль)"
# So is a space between thousands: «150 000», «1 250», «12 500», «12 340 пг/мл», but not the row «98 120-150».
_THOUSANDS = (
    r"\d{1,3}(?: 000){1,3}(?!\d)"
    r"|(?<![а-яa-z])(?:[1-9] \d{3}|[1-9]\d (?:\d00|\d{3}(?= ?[а-я]{1,6}/)))(?:,\d\d?)?(?!\d| ?[-/] ?\d)"
)
_SIZE = rf"{_THOUSANDS}|\d{{1,9}}(?:[.,]\d{{1,6}}|{_SPACED_DECIMALS})?"
_RANGE = rf"(?:{_SIZE})(?:(?:\.?- ?|…| - |(?<=\d) -)(?:{_SIZE})){{0,3}}"
_NUMBER = re.compile(r"\d+(?: \d{3})*(?:[.,] ?\d+)?")  # within what `_RANGE` has matched
_POWER = r"[хx*×·]? ?10 ?(?:[\^еe*]|\*\*)? ?(?:\(?(?:12|[369])\)?|¹²|[³⁶⁹]) ?/ ?(?:мкл|л|l|ul)"
_POWER_PARTS = re.compile(r"10 ?\D{0,2} ?\(?(12|[369]|¹²|[³⁶⁹])\)? ?/ ?(\w+)")
_SUPERSCRIPTS = str.maketrans("¹²³⁶⁹", "12369")
_NO_SEPARATORS = str.maketrans("", "", " .")
_COMPARATORS = {"менее": "<", "ниже": "<", "меньше": "<", "<": "<", "≤": "<=", "≥": ">="}
_COMPARATORS |= {"более": ">", "выше": ">", "больше": ">", "свыше": ">", ">": ">"}
_COMPARATOR = re.compile(rf"(\bне )?({'|'.join(_COMPARATORS)})(?<![-=]>)[ =]*$")
# «12 кг 400 г» and «1 м 72 см».
_SMALLER = {"kg": (re.compile(r" ?(\d{2,3}) ?гр?\b"), 1000), "m": (re.compile(r" ?(\d\d?) ?см\b"), 100)}
_MASKED_DATE = re.compile(r"\*дата\*|\[дата\]")
_WORD = re.compile(r"[^\W\d]+")


class Reading(NamedTuple):
    start: int
    end: int
    groups: list[list[float]]
    """Between slashes, the ends of a range: 140-160/90 is [[140, 160], [90]]."""
    unit: str
    """A UCUM code, `DURATION`, `OTHER`, or empty."""


class Gap(IntEnum):
    """What stands between a name and a number."""

    MARKS = 0
    LINKING = 1
    """Only words such as «до» or «натощак»."""
    LOOSE = 2
    BLOCKED = 3


class ValueReader:
    def __init__(
        self, units: Mapping[str, Sequence[str]], words: Mapping[Literal["linking", "blocking"], Sequence[str]]
    ) -> None:
        self._units: dict[str, str] = {}
        for code, spellings in sorted(units.items(), key=lambda unit: unit[0] not in (DURATION, OTHER)):
            self._units |= {_unit_key(spelling): code for spelling in spellings}
        spelt = {fold_text(spelling) for spellings in units.values() for spelling in spellings}
        unit = rf"(?:{_POWER}|{_alternatives(spelt)})(?![а-яa-z])|[а-яa-zµ]{{1,7}}/[а-яa-z]{{1,4}}\b(?<!в/в)"
        self._value = re.compile(
            rf"(?P<numbers>{_RANGE}(?:(?: ?/ ?|\|| на (?=1?\d\d\b)| из (?=100?\b)){_RANGE}){{0,5}})"
            r"(?:/(?![а-яa-z]) ?\??|-?[хx]\b(?! ?10))?"
            rf"(?:\)?[ \t|\n-]{{0,3}}(?P<unit>{unit}))?"
        )
        self._unit_first = re.compile(rf"[ ,()|\n]{{1,4}}({unit})\)?(?=[ :|=\n-]+[<>]? ?\d)")
        self._unit_next = re.compile(rf" ?({unit})")
        self._codes = Memo(self.unit_code)
        self._groups = Memo(_groups)
        self._linking = _word_test(words["linking"])
        self._blocking = _word_test(words["blocking"])
        self.gap = Memo(self._gap).__getitem__

    def read(self, folded: str, start: int) -> Reading:
        """The value whose first digit stands at `start`."""
        match = self._value.match(folded, start)
        assert match is not None
        numbers, unit = match.group("numbers", "unit")
        groups, code = self._groups[numbers], self._codes[unit] if unit else ""
        if code == DURATION and len(groups) > 1:  # «до 90/60 месяц назад»
            code = ""
        elif code in _SMALLER and (rest := _SMALLER[code][0].match(folded, match.end())):
            return Reading(start, rest.end(), [[round(groups[0][0] + int(rest[1]) / _SMALLER[code][1], 3)]], code)
        return tuple.__new__(Reading, (start, match.end() if code else match.end("numbers"), groups, code))

    def unit_before_value(self, folded: str, start: int) -> tuple[str, int]:
        """The unit in «Гемоглобин, г/л: 120» and where it ends."""
        match = self._unit_first.match(folded, start)
        code = self._codes[match[1]] if match else ""
        return (code, match.end()) if match and code not in ("", DURATION, OTHER) else ("", start)

    def unit_after_value(self, folded: str, end: int) -> tuple[str, int]:
        match = self._unit_next.match(folded, end)
        return (self._codes[match[1]], match.end()) if match else ("", end)

    def unit_code(self, spelling: str) -> str:
        """The UCUM code of a folded spelling. An unknown one with a slash stands for itself, and any other is empty."""
        if known := self._units.get(_unit_key(spelling)):
            return known
        if power := _POWER_PARTS.search(spelling):
            return f"10*{int(power[1].translate(_SUPERSCRIPTS)) + (6 if len(power[2]) > 1 else 0)}/L"
        return spelling if "/" in spelling and len(spelling) > 3 else ""

    def is_blocking(self, text: str) -> bool:
        return any(map(self._blocking, _WORD.findall(text)))

    def _gap(self, text: str) -> Gap:
        text = _MASKED_DATE.sub("", text)
        words = _WORD.findall(text)
        if not words:
            return Gap.BLOCKED if "+" in text or text.count("\n") > 1 or "№" in text else Gap.MARKS
        if self.is_blocking(text) or words[-1] in ("на", "за", "через", "в") or text.rstrip().endswith("+"):
            return Gap.BLOCKED
        if all(map(self._linking, words)):
            return Gap.LINKING
        tail = text.partition(",")[2]
        if len(words) > 9 or "\n" in text or ";" in text or " - " in text.strip(" -"):
            return Gap.BLOCKED
        return Gap.LOOSE if all(map(self._linking, _WORD.findall(tail))) else Gap.BLOCKED


def comparator(gap: str) -> str | None:
    """The sign in «менее 0,5»."""
    if not (match := _COMPARATOR.search(gap)):
        return None
    sign = _COMPARATORS[match[2]]
    return {"<": ">=", ">": "<="}.get(sign, sign) if match[1] else sign


def _groups(numbers: str) -> list[list[float]]:
    return [
        [float(number.replace(" ", "").replace(",", ".")) for number in _NUMBER.findall(part)]
        for part in re.split(r"/|\||на|из", numbers)
    ]


def _unit_key(spelling: str) -> str:
    return skeleton(fold_text(spelling).translate(_NO_SEPARATORS))


def _alternatives(spellings: set[str]) -> str:
    """A pattern that branches on the first letter, since `re` tries plain alternatives one by one."""
    by_first: dict[str, list[str]] = {}
    for spelling in sorted(spellings, key=lambda spelling: (-len(spelling), spelling)):
        rest = re.sub(r"(?:\\[. ])+", "[. ]{0,2}", re.escape(spelling[1:].rstrip("."))).replace("/", r"\.? ?/ ?")
        by_first.setdefault(spelling[0], []).append(rest)
    return "|".join(f"{re.escape(first)}(?:{'|'.join(rests)})" for first, rests in by_first.items())


def _word_test(words: Sequence[str]) -> Callable[[str], object]:
    """A word that ends in `*` stands for all that begin so."""
    return re.compile("|".join(re.escape(fold_text(word)).replace(r"\*", r"\w*") for word in words)).fullmatch
