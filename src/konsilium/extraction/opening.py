"""Names the text before any heading. A field of a record system often holds only complaints, or only a diagnosis."""

from konsilium.extraction.note import Note
from konsilium.extraction.sections import COMPLAINTS, DIAGNOSIS, is_verb
from konsilium.text.lemmas import grammemes, lemmas
from konsilium.vocabulary.linker import Linker

LONGEST_DIAGNOSIS_LINE = 1500
_FIRST_TOKENS = 8
_OF_A_VISIT = ("жалоба", "прием", "повторный", "результат")


class Opening:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker

    def __call__(self, note: Note, first_finding: int | None) -> str | None:
        """Whichever comes first in the opening words decides: a symptom or a disease."""
        tokens = note.tokens
        length = note.section_starts[1] if len(note.section_starts) > 1 else len(note.spelt)
        if not length:
            return None
        if tokens.words[0].lower() in ("на", "-", "*", "•"):
            return COMPLAINTS if first_finding is not None else None
        words = tokens.words[: min(length, note.sentence_ends[0], _FIRST_TOKENS)]
        has_symptom = first_finding is not None and first_finding < len(words)
        note.mentions = mentions = self._linker.scan(tokens.words[:length])
        first = mentions[0] if mentions and mentions[0].start < len(words) else None
        is_disease = first is not None and not first.concept.finding
        if first is not None and is_disease and (first_finding is None or first.start <= first_finding):
            is_line = not any(map(is_verb, words[: first.start]))
        elif has_symptom or first is not None:
            return COMPLAINTS
        else:
            # It may be a misspelt diagnosis, which only a thorough reading would find.
            is_line = first_finding is None and length == len(note.spelt) and not any(map(_tells_a_visit, words))
            is_line = is_line and bool(mentions or any(word.isalpha() and not grammemes(word) for word in words))
        return DIAGNOSIS if is_line and len(note.text) <= LONGEST_DIAGNOSIS_LINE else None


def _tells_a_visit(word: str) -> bool:
    return is_verb(word) or lemmas(word)[0] in _OF_A_VISIT
