"""Carotid plaque. A report names the arteries once, in its heading, and speaks of plaques sentences later."""

import re

from konsilium.extraction.findings import add_finding
from konsilium.extraction.note import Note
from konsilium.extraction.statements.reader import Readers

_PLACE = re.compile(
    r"\b(?:(?P<carotid>(?:оса|вса|нса|бца|маг)\b|сонн|каротид|брахи[ое]цеф|сосудов шеи)"
    r"|подключичн|позвоночн|бедренн|подколенн|подвздошн|аорт|коронар|конечност|кож|(?:пна|пка|пмжа|па)\b)"
)
_CLAUSE_END = re.compile(r"[,;\n]|\.(?!\d)")
_REACH_ON, _REACH_BACK = 80, 300


def _plaque(note: Note, first: int, after: int) -> None:
    folded, start, end = note.folded, note.tokens.starts[first], note.tokens.ends[after - 1]
    if folded.startswith("каротид", start):  # the rule's own phrase
        return
    clause_end = _CLAUSE_END.search(folded, end, end + _REACH_ON)
    places = list(_PLACE.finditer(folded, end, clause_end.start() if clause_end else end + _REACH_ON))
    if not places:
        since = max(0, start - _REACH_BACK)
        places = list(_PLACE.finditer(folded, max(since, folded.rfind("\n\n", since, start)), start))[-1:]
    if any(place["carotid"] for place in places):
        add_finding(note, "carotid_plaque", "instrumental", None, start, end, note.context(first, after))


READERS: Readers = {_plaque: ["АСБ", "[каротидная|атеросклеротическая] бляшка"]}
