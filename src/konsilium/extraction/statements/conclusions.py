"""The conclusion of an instrumental study, as its author worded it."""

import re
from bisect import bisect_right

from konsilium.extraction.note import Note
from konsilium.extraction.statements.reader import Readers, plain_context

_STUDIES = ("ecg", "echocardiography", "ultrasound", "xray", "ct", "mri", "mammography", "spirometry")
_LONGEST_REPORT = 2000
_WORDING = re.compile(r" ?[:-]\s{0,4}([^\n]{3,600})")
_NEXT_MATTER = re.compile(
    r"рекоменд|врач\b|(?<=[.;]) ?(?:приним|получа|назнач|выписа|лечени|в терапи|диагноз|жалоб|осмотр|консульт|анализ)"
)
# A numbered item or a consultation between the study and the word means that the conclusion is of something else.
_ANOTHER_REPORT = re.compile(r"\n ?\d\d?[.)]\s|\n\s*\n|консультац|заключение")


def _conclusion(note: Note, first: int, after: int) -> None:
    starts, ends = note.tokens.starts, note.tokens.ends
    place = bisect_right(note.section_starts, first)
    studies = [number for number in range(max(0, place - 2), place) if note.section_names[number] in _STUDIES]
    wording = _WORDING.match(note.folded, ends[after - 1])
    if not (studies and wording):
        return
    opening = note.section_starts[studies[-1]]
    if starts[first] - starts[opening] > _LONGEST_REPORT or _ANOTHER_REPORT.search(
        note.folded, starts[opening], starts[first]
    ):
        return
    start, end = wording.span(1)
    if next_matter := _NEXT_MATTER.search(note.folded, start, end):
        end = next_matter.start()
    for number in range(place, min(place + 3, len(note.section_starts))):
        token = note.section_starts[number]
        if note.section_names[number] and note.tokens.shapes[token - 1] in ".;" and start < starts[token] < end:
            end = starts[token]
    if text := note.text[start:end].rstrip(" ;.\r"):
        context = plain_context(note, opening, note.context(first, after).date)
        note.add(f"{context.section}_conclusion", "instrumental", "text", text, start, start + len(text), context)


READERS: Readers = {_conclusion: ["=(заключение|закл.)"]}
