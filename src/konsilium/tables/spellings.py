"""Numbers, dates, lists and yes or no, as people spell them. Text that is none of these gives null."""

import ast
import contextlib
import json
import re
from datetime import date, datetime, time, timedelta

import polars as pl

from konsilium.tables.native import cell_text

TRUE_WORDS = ["1", "1.0", "1,0", "true", "yes", "y", "да", "истина"]
FALSE_WORDS = ["0", "0.0", "0,0", "false", "no", "n", "нет", "ложь"]
YES_OR_NO = dict.fromkeys(TRUE_WORDS, True) | dict.fromkeys(FALSE_WORDS, False)
BLANK_WORDS = ["na", "n/a", "#n/a", "nan", "null", "none", "н/д", "#н/д", "-", "–", "—"]
"""What R, pandas, Excel and people write for a missing number or date."""

_GROUPED = r"^[-+]?[1-9]\d{{0,2}}(?:[{}]\d{{3}})+"
_MONTH_STEMS = ["янв|jan", "фев|feb", "мар|mar", "апр|apr", "ма[йя]|may", "июн|jun"]
_MONTH_STEMS += ["июл|jul", "авг|aug", "сен|sep", "окт|oct", "ноя|nov", "дек|dec"]
_MONTH = re.compile("|".join(f"({stem})" for stem in _MONTH_STEMS))
_DATE = re.compile(
    r"(?P<first>\d{1,4}|[a-z]+)(?:st|nd|rd|th)?(?P<mark>[-./ ]) ?(?P<second>\d{1,2}|[a-zа-я]+)(?:st|nd|rd|th)?"
    r"[-./ ,]+(?P<third>\d{1,4})(?: ?(?:года|г\.?))?"
    r"(?:[ ,t]+(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<seconds>\d\d))? ?(?P<half>[ap]m)?)?"
)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_QUOTED_ITEMS = re.compile(rf"[\[(](?:(?:{_QUOTED})[,\s]*+)++[\])]")
_EXCEL_EPOCH = datetime(1899, 12, 30)


def parse_booleans(text: pl.Series) -> pl.Series:
    return text.str.to_lowercase().replace_strict(YES_OR_NO, default=None, return_dtype=pl.Boolean)


def parse_numbers(text: pl.Series) -> pl.Series:
    """A single comma or point is decimal; a percent is a hundredth, as in a spreadsheet."""
    plain = text.cast(pl.Float64, strict=False)
    if plain.null_count() == text.null_count():
        return plain
    with_commas = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    if with_commas.null_count() == text.null_count():
        return with_commas
    cell = pl.first().str.replace("^[−–]", "-").str.replace(r"\s*%$", "e-2")
    for mark, tail in [(r"\s'’", r"(?:[.,]\d+)?$"), (",", r"(?:\.\d+|,\d{3})$"), (".", r"(?:,\d+|\.\d{3})$")]:
        grouped = cell.str.contains(_GROUPED.format(mark) + tail)
        ungrouped = pl.when(grouped).then(cell.str.replace_all(f"[{mark}]", "")).otherwise(cell)
        text = text.to_frame().select(ungrouped).to_series()
    return text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def ambiguous_commas(text: pl.Series, decimal_comma: bool) -> pl.Series:
    """The cells such as 1,234 whose comma could be decimal or a thousands mark, for all that the column shows."""
    has_comma = text.str.contains(",", literal=True).fill_null(False)
    if not has_comma.any():
        return has_comma
    either = text.str.contains(r"^[-+]?[1-9]\d{0,2},\d{3}$").fill_null(False)
    shows_decimal = (text.str.contains(r"^[^,]*,\d+(?:[eE][-+]?\d+|\s*%)?$") & ~either).any()
    return either & (not (shows_decimal or (decimal_comma and not text.str.contains(r"\d\.\d").any())))


def bare_percents(text: pl.Series, values: pl.Series) -> pl.Series:
    """The cells such as 45 beside 45%, which may or may not have lost their sign."""
    percent = text.str.ends_with("%").fill_null(False)
    return ~percent & (values.abs() > 1) if percent.any() else percent


def parse_date(text: str, month_first: bool = False) -> datetime | None:
    """A date with its local time. Dots put the day first; slashes and dashes follow `month_first`."""
    if re.fullmatch(r"[1-7]\d{4}(\.\d+)?", text):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86_400))
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        spelled = _DATE.fullmatch(" ".join(re.sub('[«»"]', "", text.lower()).split()))
    if spelled is None:
        return None
    first, second, third = spelled.group("first", "second", "third")
    if first.isdigit() and len(first) == 4:
        year, month, day = first, second, third
    elif first.isalpha() or (month_first and spelled["mark"] != "." and second.isdigit()):
        month, day, year = first, second, third
    else:
        day, month, year = first, second, third
    hour = int(spelled["hour"] or 0)
    if spelled["half"]:
        hour = hour % 12 + 12 * (spelled["half"] == "pm")
    try:
        clock = time(hour, int(spelled["minute"] or 0), int(spelled["seconds"] or 0))
        return datetime.combine(date(_year(year), _month(month), int(day)), clock)
    except ValueError:
        return None


def _month(word: str) -> int:
    named = _MONTH.match(word)
    return named.lastindex if named and named.lastindex else int(word)


def _year(digits: str) -> int:
    """Two digits name the latest such year that has begun, since records speak of the past."""
    if len(digits) not in (2, 4):
        raise ValueError(digits)
    now = date.today().year
    return int(digits) if len(digits) == 4 else now - (now - int(digits)) % 100


def parse_list(text: str) -> list[str]:
    """The items of a JSON list, or of a list, tuple or array as Python prints it. Other text is one item."""
    if _QUOTED_ITEMS.fullmatch(text):
        # NumPy prints no commas, and Python would read its items as one string.
        text = "[" + ",".join(re.findall(_QUOTED, text)) + "]"
    if text.startswith("[") and text.endswith("]"):
        for parse in (json.loads, ast.literal_eval):
            with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return [item for value in parse(text) if (item := (cell_text(value) or "").strip())]
    return [text]
