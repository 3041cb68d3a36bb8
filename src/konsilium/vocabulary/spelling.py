"""Guesses at words that the lexicon lacks: clipped, misspelt, transliterated or compounded."""

import re
from bisect import bisect_left
from functools import cached_property

from konsilium.text.folding import fold_word
from konsilium.text.lemmas import is_known
from konsilium.text.memo import Memo
from konsilium.vocabulary.lexicon import Lexicon, Word
from konsilium.vocabulary.stems import skeleton

_MOST_COMPLETIONS = 60
_LONGEST_WORD = 45
# Parts that differ by a letter or two, and by the whole diagnosis.
_CONTRASTS = [
    re.compile(pattern)
    for pattern in (
        "gipo|giper",
        "mikro|makro",
        "^(?:endo|ekso|ekto|epi|para|peri|pre|pro|post|intra|inter|ekstra|ne|non|a(?=[^aeiou]))",
        "(?:it|os|om)$",
    )
]


class Speller:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.completions = Memo(self._complete)
        self.corrections = Memo(self._correct)
        self._skeletons = Memo(self._skeletons_under)

    @cached_property
    def _forms(self) -> list[str]:
        return sorted(self._lexicon.stem_of)

    def _starting(self, prefix: str) -> list[str]:
        return self._forms[bisect_left(self._forms, prefix) : bisect_left(self._forms, prefix + "\uffff")]

    def _complete(self, token: str) -> list[Word]:
        """The words that a clipped one may stand for."""
        folded = fold_word(token)
        if len(folded) < 3 or folded in self._lexicon.stem_of or folded[-1] in "аеиоуыэюяйь":
            return []
        words = {(word := self._lexicon.words[form]).terms: word for form in self._starting(folded)}
        return [word for word in words.values() if word.terms][:_MOST_COMPLETIONS]

    @cached_property
    def _initials(self) -> set[str]:
        return {form[0] for form in self._forms}

    def _skeletons_under(self, initial: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for first in sorted(self._initials):
            # One letter may open several sounds («c», «ch»; «p», «ph»), and «o» is lost from «oe».
            if initial in {skeleton(first + second)[:1] for second in ("h", "a")} | {"e" * (first in "oэ")}:
                for root, form in {self._lexicon.stem_of[form]: form for form in self._starting(first)}.items():
                    found.setdefault(skeleton(root), []).append(form)
        return found

    def _correct(self, token: str) -> list[list[Word]]:
        """For each part of an unknown word, what it may be. Empty when there is no good guess."""
        folded = fold_word(token)
        if not 4 <= len(folded) <= _LONGEST_WORD:
            return []
        if parts := self._split(folded):
            return [[part] for part in parts]
        nearest = self._nearest(folded)
        return [nearest] if nearest and not (is_known(folded) and len(folded) < 9) else []

    def _nearest(self, folded: str) -> list[Word]:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        sound = skeleton(self._lexicon.words[folded].stem)
        slips = 0 if len(folded) < 6 else 1 if len(sound) < 8 or is_known(folded) else 2 if len(sound) < 14 else 3
        candidates = self._skeletons[sound[:1]]
        near = extract(sound, candidates.keys(), scorer=OSA.distance, score_cutoff=slips, limit=8)
        near = [hit for hit in near if not _contrast(sound, hit[0])]
        forms = [form for other, distance, _ in near if distance == near[0][1] for form in candidates[other]]
        forms.sort(key=lambda form: form.isascii() != folded.isascii())
        return [self._lexicon.words[form] for form in forms]

    def _split(self, folded: str) -> list[Word]:
        """«Ринофаринготрахеит» is rhinitis, pharyngitis and tracheitis; «вертебробазилярный» is two adjectives."""
        words = self._lexicon.words
        ending = "ит" if words[folded].stem.endswith("ит") else "itis" if folded.endswith("itis") else None
        for cut in range(len(folded) - 5, 3, -1):
            if folded[cut - 1] in "оo" and (tail := words[folded[cut:]]).known and tail.terms:
                for head in ([folded[: cut - 1] + ending] if ending else []) + [folded[:cut]]:
                    if words[head].known and words[head].terms:
                        return [words[head], tail]
                    if head != folded[:cut] and (heads := self._split(head)):
                        return [*heads, tail]
        return []


def _contrast(first: str, second: str) -> bool:
    return any((a := part.search(first)) and (b := part.search(second)) and a[0] != b[0] for part in _CONTRASTS)
