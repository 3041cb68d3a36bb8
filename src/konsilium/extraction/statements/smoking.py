"""How much and how long a patient has smoked."""

import re

from konsilium.extraction.note import Note
from konsilium.extraction.statements.reader import Readers, plain_context

_PACK = 20
_COUNT = r"\d\d?(?:[.,]\d)?"
_DAILY = re.compile(
    rf"(?<![\d/.,-])(?:(?P<half>пол-? ?|1/2 ?)|(?P<count>{_COUNT}) ?|(?P<two>дв(?:е|ух) )"
    r"|(?<=по )|(?<=курит )|(?<=около )|(?<=до ))"
    r"(?:(?P<pack>пач[а-я]*\.?(?: сигарет)?)|сиг[а-я]*\.?|шт[а-я]*\.?) ?(?:в |/ ?)(?:день|сут|д\b)"
)
_YEARS = re.compile(
    rf"(?:^[ :-]*|в течение |на протяжении |стаж[ :-]+|(?:день|сутки),? )"
    rf"(?:около |более |уже )?(?P<years>{_COUNT}) ?(?:лет|года?)\b(?! назад)"
)
# What follows is about giving up, or about another habit.
_OTHER_MATTER = re.compile(r"брос|не кур|отказ|алког|[;\n]")
_REACH = 100


def _smoking(note: Note, first: int, after: int) -> None:
    context = note.context(first, after)
    if context.subject != "patient" or context.assertion != "present" or context.advice or context.condition:
        return
    ends = note.tokens.ends
    offset = ends[after - 1]
    limit = min(offset + _REACH, ends[note.sentence(after - 1)[1] - 1])
    if other := _OTHER_MATTER.search(note.folded, offset, limit):
        limit = other.start()
    context = plain_context(note, first)
    if (daily := _DAILY.search(note.folded, offset, limit)) and (daily["count"] or daily["pack"]):
        count = 0.5 if daily["half"] else 2 if daily["two"] else float((daily["count"] or "1").replace(",", "."))
        count *= _PACK if daily["pack"] else 1
        if count <= 6 * _PACK:
            note.add("cigarettes_per_day", "clinical", "number", float(count), *daily.span(), context, "/d", "64218-1")
    if years := _YEARS.search(note.folded[offset:limit]):
        value, span = float(years["years"].replace(",", ".")), (offset + years.start("years"), offset + years.end())
        note.add("smoking_years", "clinical", "number", value, *span, context, "a", "67741-9")


READERS: Readers = {_smoking: ["=(курит|курил|курила|выкуривает|курение|стаж курения|стаж курильщика)"]}
