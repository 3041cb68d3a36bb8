"""What a number was measured in: «лейкоциты» means one test under «ОАК» and another under «ОАМ»."""

import re
from bisect import bisect_left

from konsilium.extraction.note import Note
from konsilium.text.phrases import Hit

NEWBORN = "newborn"

_REACH = 400
_LATER = re.compile(r"сейчас|настоящее время|при поступлении|при выписке|при осмотре|на момент|текущ|в \d+ мес")
_HEADING = re.compile(r"[aAUc9*/(). -]{0,10}?(:?\n|:)")
_ALL_NORMAL = re.compile(r"[^\d]{0,40}?(?:норм|без патол|без особ|б/о)")
_ONLY_NORMAL = re.compile(r"[ :-]+(?:в норме|норма|без (?:патологии|особенностей|отклонений)|б/о),")
_TRAILING = ("в", "во", "при")


def specimen_at(
    note: Note, markers: list[Hit[str]], name_first: int, value_first: int, value_after: int, since: int
) -> str | None:
    """A marker holds for its sentence and the next; as a heading, for its line or for the lines below it.

    It no longer holds once a test that is only made on blood has followed it, as one did at the token `since`.
    """
    place = bisect_left(markers, (value_first,))
    if place < len(markers):
        first, after, names = markers[place]
        if first == value_after and note.tokens.words[first] in _TRAILING and not _leads_a_list(note, after):
            return names[0]
    if not place:
        return None
    first, after, names = markers[place - 1]
    if first >= name_first:
        return names[0]
    tokens = note.tokens
    if name_first - after > _REACH or first < since or _ONLY_NORMAL.match(note.folded, tokens.ends[after - 1]):
        return None
    if names[0] == NEWBORN and _LATER.search(note.folded, tokens.ends[after - 1], tokens.starts[value_first]):
        return None
    sentence_end = note.sentence(first)[1]
    if name_first < sentence_end:
        return names[0]
    if _ALL_NORMAL.match(note.folded, tokens.ends[after - 1], tokens.ends[sentence_end - 1]):
        return None
    heading = _HEADING.match(tokens.shapes, after)
    if heading and "\n" in heading[1]:
        return names[0] if tokens.shapes.find("\n\n", heading.end(), name_first) < 0 else None
    if heading and tokens.shapes.find("\n", after, name_first) < 0:
        return names[0]
    return names[0] if name_first < note.sentence(sentence_end)[1] else None


def _leads_a_list(note: Note, after: int) -> bool:
    return note.tokens.shapes[after : after + 1] in (":", "a", "U")
