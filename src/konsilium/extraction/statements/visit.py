"""Dates and times of admission, discharge and death."""

import re
from functools import partial

from konsilium.extraction.dates import Dated
from konsilium.extraction.note import Note
from konsilium.extraction.statements.reader import Readers, date_after, plain_context

# Hours and minutes parted by a stop could be a day and a month, so they need «в» or «время» before them.
_TIME = re.compile(
    r" ?(?:г\b\.?|года)?[ ,]{0,3}(?P<word>в |время:? )?"
    r"(?P<hour>[01]?\d|2[0-3])(?(word)[:.-]|:)(?P<minute>[0-5]\d)(?![.-]?\d)"
)
_PLACE = re.compile(r":?(?: [а-я№\d-]+){0,8}? с (?=\d)")
_WARD = re.compile(r" в(?: [а-я-]+){1,3}? (?:отделение|больницу|центр|стационар)")
_OUTCOME = re.compile(
    r" ?(?:г\b\.?|года)? (?:домой )?с (?:(?P<improved>улучшением)"
    r"|(?P<recovered>выздоровлением)|(?P<worsened>ухудшением))"
)
_CARE = re.compile("лечени|отделени|стационар|больниц|клиник|госпитал|обследовани")
_UNTIL = re.compile(r" ?(?:г\b\.?|года)? ?(?:по|до|-) ?(?=\d)")


def _event(event: str, note: Note, first: int, after: int) -> None:
    end = note.tokens.ends[after - 1]
    ward = _WARD.match(note.folded, end)
    if date := date_after(note, ward.end() if ward else end):
        _add(event, note, first, after, date)


def _stay(note: Note, first: int, after: int) -> None:
    """«Находился в отделении с 01.02.2024 по 09.02.2024»."""
    place = _PLACE.match(note.folded, note.tokens.ends[after - 1])
    admitted = (
        place and _CARE.search(note.folded, note.tokens.starts[first], place.end()) and date_after(note, place.end())
    )
    until = admitted and _UNTIL.match(note.folded, admitted[1])
    if admitted and until and (discharged := date_after(note, until.end())):
        _add("admission", note, first, after, admitted)
        _add("discharge", note, first, after, discharged)


def _add(event: str, note: Note, first: int, after: int, date: Dated) -> None:
    found = note.context(first, after)
    if found.subject != "patient" or found.advice or found.assertion != "present":
        return
    start, end, day = date
    context = plain_context(note, first, day)
    note.add(f"{event}_date", "visit", "date", day, start, end, context)
    if time := _TIME.match(note.folded, end):
        clock = f"{time['hour']:0>2}:{time['minute']}"
        note.add(f"{event}_time", "visit", "time", clock, time.start("hour"), time.end(), context)
    if event == "discharge" and (outcome := _OUTCOME.match(note.folded, time.end() if time else end)):
        note.add("outcome", "visit", "category", outcome.lastgroup, *outcome.span(outcome.lastindex or 0), context)


READERS: Readers = {
    partial(_event, "admission"): [
        "=дата [и время] (поступления|госпитализации) [в стационар]",
        "=(поступил|поступила|госпитализирован|госпитализирована) [в (стационар|отделение|клинику|больницу)]",
    ],
    partial(_event, "discharge"): [
        "=дата [и время] выписки",
        "=(выписан|выписана) [домой|из (стационара|отделения|клиники|больницы)]",
    ],
    partial(_event, "death"): ["=дата [и время] смерти", "=(умер|умерла|скончался|скончалась)"],
    _stay: ["=(находился|находилась) (в|на)", "=(период|сроки) (госпитализации|лечения)"],
}
