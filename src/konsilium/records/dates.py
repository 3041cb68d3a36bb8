"""Dates and ages as records give them."""

import calendar
import datetime
import re

from konsilium.extraction.feature import full_years

DAYS_IN_YEAR = 365.2425
_YEAR_OR_MONTH = re.compile(r"[0-9]{4}(?:-[0-9]{2})?")


def stored_time(moment: datetime.datetime) -> str:
    return moment.isoformat(" ", "microseconds")


def partial_date(iso: str, *, at_end: bool = False) -> datetime.datetime:
    """The first or last day of 2024 or 2024-03; a whole date stands for itself, with its local time."""
    if not _YEAR_OR_MONTH.fullmatch(iso):
        return datetime.datetime.fromisoformat(iso).replace(tzinfo=None)
    year, month = int(iso[:4]), int(iso[5:] or (12 if at_end else 1))
    return datetime.datetime(year, month, calendar.monthrange(year, month)[1] if at_end else 1)


def age_and_birth(born: str | None, day: datetime.datetime | None) -> tuple[float | None, datetime.date | None]:
    """A birth date cut to its year or month, as de-identified data often is, gives an age and no date."""
    if born is None or day is None:
        return None, None
    first, last = partial_date(born), partial_date(born, at_end=True)
    if first == last:
        return None, first.date()
    return float(full_years(first if first > day else min(first + (last - first) / 2, day), day)), None
