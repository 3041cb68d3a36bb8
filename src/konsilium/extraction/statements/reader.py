"""What the readers of statements share."""

from bisect import bisect_left
from collections.abc import Callable

from konsilium.extraction.dates import Dated
from konsilium.extraction.note import Context, Note

Readers = dict[Callable[[Note, int, int], None], list[str]]
"""Each reader with the phrases that call it. It gets the phrase's first token and the token after its last."""


def plain_context(note: Note, token: int, date: str | None = None) -> Context:
    """A statement is not open to denials and hedges: «Мужчина, жалоб нет»."""
    return Context(section=note.section(token), date=date)


def date_after(note: Note, end: int) -> Dated | None:
    """The date that stands right after this place, with only marks or «в» between."""
    dates, folded = note.dates, note.folded
    place = bisect_left(dates, (end,))
    if place < len(dates) and dates[place][0] - end <= 6 and folded[end : dates[place][0]].strip(' :-|«"') in ("", "в"):
        return dates[place]
    return None
