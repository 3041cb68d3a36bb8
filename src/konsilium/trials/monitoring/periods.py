"""Calendar periods."""

from datetime import date
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.errors import InputError
from konsilium.language import Phrase

Period = Literal["day", "week", "month", "quarter"]

LOOKS_A_YEAR: dict[Period, int] = {"day": 366, "week": 54, "month": 12, "quarter": 4}
MAX_PERIODS = 4000
_LENGTHS = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q"}


def divide(days: pl.Series, period: Period) -> tuple[list[date], list[NDArray[np.int64]]]:
    """The first day of each period, empty ones included, and the rows that fall in it, in order of date."""
    order = np.argsort(days.to_numpy(), kind="stable")
    own = days.gather(order).dt.truncate(_LENGTHS[period])
    starts = pl.date_range(own[0], own[-1], _LENGTHS[period], eager=True)
    if len(starts) > MAX_PERIODS:
        message = Phrase(
            "The log runs from {} to {}, which is more than {:,} periods. Check its dates, or take a longer period.",
            "Журнал охватывает время с {} по {} — больше {:,} периодов. Проверьте даты или увеличьте период.",
        )
        raise InputError(message.format(own[0], own[-1], MAX_PERIODS))
    return starts.to_list(), np.split(order, own.search_sorted(starts[1:]).to_list())


def period_name(start: date, period: Period) -> Phrase:
    if period == "quarter":
        return Phrase("{0} Q{1}", "{1} кв. {0}").format(start.year, (start.month + 2) // 3)
    if period == "month":
        return Phrase("{:%Y-%m}", "{:%m.%Y}").format(start)
    return Phrase("{:%Y-%m-%d}", "{:%d.%m.%Y}").format(start)
