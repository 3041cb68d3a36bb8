"""Names the text before any heading. A field of a record system often holds only complaints, or only a diagnosis."""

import re
from collections.abc import Callable, Sequence

from konsilium.extraction.note import Note
from konsilium.extraction.sections import COMPLAINTS, DIAGNOSIS, is_verb
from konsilium.text.lemmas import grammemes
from konsilium.text.phrases import Hit
from konsilium.vocabulary.linker import Linker

LONGEST_DIAGNOSIS_LINE = 1500
_FIRST_TOKENS = 8
_LONGEST_UNKNOWN_LINE = 25
_OPENS_A_LIST = re.compile(r"\W*на |\s*[-*•]")
_MEASURES = re.compile(r"[а-я)]\W{1,3}\d\d?[.,]\d|\d ?%|\d\d/\d|\d{3}")
_DOCTORS_WORD = re.compile("(?:алги|одини)[яи]$|^здорова?$", re.IGNORECASE)
"""A finding in a word that a patient would not use."""
# Only a diagnosis has a stage («ГБ 2 ст.») or an unclear origin.
_STAGED_OR_UNCLEAR = re.compile(r"\W*\w{2,4} +(?:[1-3]|i{1,3})[-\d ]{0,4}ст|[^\d?]{2,70}(?:неясного генеза|неуточненн)")
_COMPLAINS = re.compile("^бол[иь] |беспоко[ия]т|периодически |иногда|ощущение|чувство|принимает|принимал")
_TELLS_A_STORY = re.compile(
    r"жалоб|со слов|^наследственность|отрица(?:ет|тельно\b)|в течени|повторн|результат|^\d\d ?(?:лет|год|г\b)"
)


class Opening:
    def __init__(self, linker: Linker, is_learned_line: Callable[[str, bool], bool] | None = None) -> None:
        self._is_learned_line = is_learned_line
        self._linker = linker

    def __call__(self, note: Note, symptoms: Sequence[Hit[object]]) -> str | None:
        """A short text that is mostly diseases is a diagnosis; one that opens with a symptom is complaints."""
        length = note.section_starts[1] if len(note.section_starts) > 1 else len(note.spelt)
        if not length:
            return None
        note.mentions = mentions = self._linker.scanner.find(note.spelt_for_linker[:length])
        if _OPENS_A_LIST.match(note.folded):
            return COMPLAINTS if symptoms or mentions else None
        words = note.tokens.words
        ruled = {hit[:2] for hit in symptoms}
        learned = {found[:2] for found in mentions if _DOCTORS_WORD.search(words[found.end - 1])}
        ruled -= learned
        diseases = [m.start for m in mentions if m[:2] in learned or not (m.concept.finding or m[:2] in ruled)]
        first = min(mentions[0].start if mentions else length, symptoms[0][0] if symptoms else length)
        signs = max(len(mentions) - len(diseases), len(ruled))
        opens_with_disease = diseases[:1] == [first] and first < _FIRST_TOKENS
        is_line: bool | None = None
        if _STAGED_OR_UNCLEAR.match(note.folded):
            is_line = True
        elif mentions or symptoms:
            is_line = len(diseases) > signs or (opens_with_disease and 2 * len(diseases) >= signs)
        may_be_line = (is_line is not False or self._is_learned_line) and len(note.text) <= LONGEST_DIAGNOSIS_LINE
        if may_be_line and not _is_story(note, words[: min(first, 30)]):
            if is_line or (is_line is None and self._is_unknown_diagnosis(note)):
                return DIAGNOSIS
            text = note.text[: note.tokens.ends[length - 1]]
            if self._is_learned_line and self._is_learned_line(text, bool(symptoms)):
                return DIAGNOSIS
        return COMPLAINTS if first < min(length, _FIRST_TOKENS) and not opens_with_disease else None

    def _is_unknown_diagnosis(self, note: Note) -> bool:
        """A line in which scanning found nothing may be misspelt, which only a thorough reading would see through."""
        if len(note.spelt) > _LONGEST_UNKNOWN_LINE or _MEASURES.search(note.folded):
            return False
        if any(word.isalpha() and not grammemes(word) for word in note.tokens.words[:3]):
            return True
        return any(not (found.concept.finding or found.start) for found in self._linker.read(note.text))


def _is_story(note: Note, leading: list[str]) -> bool:
    first_sentence_end = note.tokens.ends[note.sentence_ends[0] - 1]
    if COMPLAINTS in note.section_names[1:] or _COMPLAINS.search(note.folded):
        return True
    return any(map(is_verb, leading)) or _TELLS_A_STORY.search(note.folded, 0, first_sentence_end) is not None
