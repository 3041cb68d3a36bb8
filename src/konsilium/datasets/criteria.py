"""Conditions as people write them: `age >= 18`, `not smoking`, `sex = female`, `ldl is known`, `a or b`."""

import datetime
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import polars as pl

from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.tables.spellings import FALSE_WORDS, TRUE_WORDS, parse_date

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **{">=": operator.ge, "<=": operator.le, "!=": operator.ne},
    **{">": operator.gt, "<": operator.lt, "=": operator.eq},
}
_SPELLINGS = {"≥": ">=", "≤": "<=", "≠": "!=", "==": "="}
_TEST = re.compile(
    r"(?P<not>not )?(?P<name>[^<>=!]+?)(?: ?(?P<sign>[<>!]=|[<>=]) ?(?P<value>[^<>=]+)|(?P<known> is known))?"
)
_UNFIT = Phrase("«{}»: {}", "«{}»: {}")
_WANTED = {
    pl.Float64(): Phrase("compare «{}» with a number.", "сравните «{}» с числом."),
    pl.Date(): Phrase("compare «{}» with a date, as 2025-12-31.", "сравните «{}» с датой вида 2025-12-31."),
    pl.Boolean(): Phrase(
        "«{}» is yes or no: write its name alone, or after `not`.",
        "«{}» — да или нет: напишите только имя или `not` и имя.",
    ),
    pl.String(): Phrase("«{}» is text: compare it with = or !=.", "«{}» — текст: сравнивайте через = или !=."),
}


class Test(NamedTuple):
    name: str
    sign: str
    """One of the six comparisons, `known`, or empty for a yes."""
    value: str
    negated: bool

    def operand(self, dtype: pl.DataType) -> bool | float | str | datetime.date:
        """The value in the column's type."""
        word = self.value.lower() or "yes"
        if dtype == pl.Boolean and self.sign in ("", "=", "!=") and word in TRUE_WORDS + FALSE_WORDS:
            return word in TRUE_WORDS
        if dtype == pl.Float64 and re.fullmatch(r"-?\d+(?:[.,]\d+)?", self.value):
            return float(self.value.replace(",", "."))
        if dtype == pl.Date and (moment := parse_date(self.value)):
            return moment.date()
        if dtype == pl.String and self.sign in ("=", "!="):
            return self.value
        raise InputError(_WANTED[dtype].format(self.name))

    def holds(self, cells: pl.Series) -> pl.Series:
        """Null where the value is not known."""
        if self.sign == "known":
            return cells.is_not_null() ^ self.negated
        if not cells.count():
            return pl.Series([None] * len(cells), dtype=pl.Boolean)
        operand = self.operand(cells.dtype)
        if isinstance(operand, str):
            known, cells, operand = cells.drop_nulls().unique().sort(), cells.str.to_lowercase(), operand.lower()
            if operand not in cells:
                never = Phrase("no case has «{}». {}", "ни в одном случае нет значения «{}». {}")
                raise InputError(never.format(self.value, suggest(self.value, known[:1000])))
        held: pl.Series = _OPERATORS[self.sign or "="](cells, operand)
        return ~held if self.negated else held

    def met_by(self, value: Any) -> bool:
        """The same for one known value."""
        operand = self.operand(pl.Series([value]).dtype)
        if isinstance(operand, str):
            value, operand = value.lower(), operand.lower()
        return bool(_OPERATORS[self.sign or "="](value, operand)) != self.negated


def parse(criterion: str) -> list[Test]:
    """The alternatives of a criterion."""
    text = " ".join(re.sub("|".join(_SPELLINGS), lambda sign: _SPELLINGS[sign[0]], criterion).split())
    tests = []
    for part in text.split(" or "):
        if not (found := _TEST.fullmatch(part)) or " and " in part:
            raise ValueError(
                f"cannot read «{criterion}». Write one condition in each item, such as `age >= 18`, `not smoking`, "
                "`ldl is known` or `bmi >= 25 or waist > 94`"
            )
        sign = "known" if found["known"] else found["sign"] or ""
        tests.append(Test(found["name"], sign, (found["value"] or "").strip("'\""), bool(found["not"])))
    return tests


def holds(criterion: str, cases: pl.DataFrame) -> pl.Series:
    """True where some alternative holds, and null where none does and a value is not known."""
    try:
        alternatives = [test.holds(cases[test.name]) for test in parse(criterion)]
    except InputError as error:
        raise InputError(_UNFIT.format(criterion, error.message)) from error
    return pl.select(pl.any_horizontal(part.alias(str(number)) for number, part in enumerate(alternatives))).to_series()
