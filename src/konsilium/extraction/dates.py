"""Dates in a text, as exact as they were written."""

import datetime
import re

_MONTHS = ("янв", "фев", "мар", "апр", "ма", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
_DATE = re.compile(
    r"""\d(?<![\d,/]\d)(?<!\d\.\d)(?:
        \d?(?P<mark>[./-])\d\d?(?P=mark)\d\d(?:\d\d)?(?![.,/-]?\d)(?P<full>)
      | \d?\.\d\d?\.\d\d(?:\d\d)?(?!\d)(?P<opens_range>)
      | \d{3}-\d\d-\d\d(?!\d)(?P<iso>)
      | \d?[./](?:19|20)\d\d(?!\d)(?P<month>)
      | (?:(?<=1)9|(?<=2)0)\d\d(?![.,]?\d)(?P<year>)
    )""",
    re.VERBOSE,
)
_NUMBERS = re.compile(r"\d+")
_MONTH_BEFORE = re.compile(
    r"(?:\b(\d\d?)[»\"]? ?)?(?<![а-я])(янв|фев|мар|апр|ма(?=[йяе] )|июн|июл|авг|сен|окт|ноя|дек)[а-я]{0,5}\.? {0,2}$"
)
_PREPOSITION_BEFORE = re.compile(r"\b(?:в|с|от|летом|зимой|весной|осенью) $")
_YEAR_WORD = re.compile(r" ?(?:г\b(?!/)|гг|год)")
_MASS_BEFORE = re.compile(r"(?:вес|масс)[^.,;\d]{0,20}$")
_QUANTITY_AFTER = re.compile(r" ?(?:м[гкле]|ед|ккал|[а-я]{1,6}/)")
_LAST_SHORT_YEAR = 68

Dated = tuple[int, int, str]
"""Where a date starts and ends, and its ISO form: 2024-03-05, 2024-03 or 2024."""


def find_dates(folded: str, written: datetime.date | None = None) -> list[Dated]:
    """A two-digit year falls at most a year after the day the text was `written`, where that is known."""
    dates = []
    for match in _DATE.finditer(folded):
        start, end = match.span()
        parts = [int(number) for number in _NUMBERS.findall(match[0])]
        if match.lastgroup == "year":
            since = max(0, start - 24)
            if month := _MONTH_BEFORE.search(folded, since, start):
                start = month.start()
                parts += [_MONTHS.index(month[2]) + 1, *([int(month[1])] if month[1] else [])]
            elif not _is_year(folded, since, start, end):
                continue
        elif match.lastgroup != "iso":
            parts.reverse()
        if parts[0] < 100:
            last = written.year + 1 if written else 2000 + _LAST_SHORT_YEAR
            parts[0] = last - (last - parts[0]) % 100
        if iso := _iso(parts):
            dates.append((start, end, iso))
    return dates


def _is_year(folded: str, since: int, start: int, end: int) -> bool:
    if folded[start - 1 : start] == "(" and folded.startswith(")", end):
        return True
    if _PREPOSITION_BEFORE.search(folded, since, start):
        return not _QUANTITY_AFTER.match(folded, end)
    return bool(_YEAR_WORD.match(folded, end)) and not _MASS_BEFORE.search(folded, since, start)


def _iso(parts: list[int]) -> str | None:
    year, month, day = [*parts, 1, 1][:3]
    try:
        return datetime.date(year, month, day).isoformat()[: 1 + 3 * len(parts)] if 1900 <= year < 2100 else None
    except ValueError:
        return None
