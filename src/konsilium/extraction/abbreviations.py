"""Abbreviations that may mean several things, but in a history name a disease: «перенёс ИМ», «СД отрицает»."""

import re

from konsilium.extraction.note import Note
from konsilium.text.memo import Memo
from konsilium.vocabulary.linker import Linker
from konsilium.vocabulary.mentions import Mention

_DISEASES = {
    "АГ": "артериальная гипертензия",
    "БА": "бронхиальная астма",
    "ГБ": "гипертоническая болезнь",
    "ГСД": "гестационный сахарный диабет",
    "ИМ": "инфаркт миокарда",
    "СД": "сахарный диабет",
    "ФП": "фибрилляция предсердий",
    "ЯБ": "язвенная болезнь",
}
_ABBREVIATIONS = frozenset(_DISEASES)
_SECTIONS = (None, "history", "family_history")
_JOINTS = (",", "и")
_SPECIMEN = re.compile(" (?:крови|мочи)")
_STAGE = re.compile(r" (?:[1-3]|i{1,3}) ?ст")


class Abbreviations:
    def __init__(self, linker: Linker) -> None:
        self._meanings: Memo[str, list[Mention]] = Memo(lambda word: linker.read(_DISEASES[word])[:1])

    def added(self, note: Note, first: int, after: int, section: str | None, mentions: list[Mention]) -> list[Mention]:
        """The mentions of a stretch, which count from its first token, together with its abbreviations."""
        words = note.tokens.words[first:after]
        if section not in _SECTIONS or _ABBREVIATIONS.isdisjoint(words):
            return mentions
        named = {at for mention in mentions for at in range(mention.start, mention.end)}
        diseases = [mention for mention in mentions if not mention.concept.finding]
        # The places that a comma or «и» parts from a disease.
        listed = {mention.start - 2 for mention in diseases if words[mention.start - 1] in _JOINTS}
        listed |= {mention.end + 1 for mention in diseases if "".join(words[mention.end : mention.end + 1]) in _JOINTS}
        found = [
            meaning._replace(start=at, end=at + 1)
            for at, word in enumerate(words)
            if word in _ABBREVIATIONS and at not in named and _names_disease(note, first + at, section, at in listed)
            for meaning in self._meanings[word]
        ]
        return sorted([*mentions, *found], key=lambda mention: mention.start)


def _names_disease(note: Note, token: int, section: str | None, is_listed: bool) -> bool:
    words, shapes, end = note.tokens.words, note.tokens.shapes, note.tokens.ends[token]
    if words[token] == "ГБ":  # a neurologist's headache
        suffers = token > 0 and words[token - 1].lower() == "страдает"
        return suffers or is_listed or section == "family_history" or _STAGE.match(note.folded, end) is not None
    # Among other capitals it may be any word: «ГКБ ИМ. БОТКИНА».
    return "U" not in (shapes[token - 1 : token], shapes[token + 1 : token + 2]) and not _SPECIMEN.match(
        note.folded, end
    )
