"""Guesses at words that the lexicon lacks: clipped, misspelt, transliterated or compounded."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from konsilium.text.folding import fold_word
from konsilium.text.lemmas import is_known
from konsilium.text.memo import Memo
from konsilium.vocabulary.lexicon import Lexicon, Word
from konsilium.vocabulary.stems import outline, skeleton

_MOST_COMPLETIONS = 100
_SHORTEST, _LONGEST = 5, 45
_SHORTEST_OUTLINE = 7
# Parts that differ by a letter or two, and by the whole diagnosis.
_CONTRASTS = [
    re.compile(pattern)
    for pattern in (
        "gipo|giper",
        "mikro|makro",
        "^(?:endo|ekso|ekto|epi|para|peri|pre|pro|post|intra|inter|ekstra)",
        "(?:it|os|om)$",
    )
]
_PRIVATIVE = ("a", "an", "ne", "un", "in", "re")


class Speller:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.completions = Memo(self._complete)
        self.corrections = Memo(self._correct)
        self._stems = Memo(self._stems_under)
        self._initial_forms = Memo(self._starting)
        self._sounds = Memo(self._sounds_under)

    @cached_property
    def _forms(self) -> list[str]:
        return sorted(self._lexicon.stem_of)

    def _starting(self, prefix: str) -> list[str]:
        return self._forms[bisect_left(self._forms, prefix) : bisect_left(self._forms, prefix + "\uffff")]

    def _stems_under(self, initial: str) -> dict[str, str]:
        return {self._lexicon.stem_of[form]: form for form in self._starting(initial)}

    def _words(self, forms: Iterable[str]) -> list[Word]:
        """One word for each meaning."""
        return list({(word := self._lexicon.words[form]).terms: word for form in forms}.values())

    def _complete(self, token: str) -> list[Word]:
        """The words that a clipped one may stand for."""
        folded = fold_word(token)
        if len(folded) < 2 or folded in self._lexicon.stem_of or folded[-1] in "аеиоуыэюяйь":
            return []
        return [word for word in self._words(self._starting(folded)) if word.terms][:_MOST_COMPLETIONS]

    def _correct(self, token: str) -> list[list[Word]]:
        """For each part of an unknown word, what it may be. Empty when there is no good guess."""
        folded = fold_word(token)
        if not _SHORTEST <= len(folded) <= _LONGEST:
            return []
        if is_known(folded):
            return [[part] for part in self._split(folded)]
        root = self._lexicon.words[folded].stem
        slips = 1 if len(root) < 9 else 2 if len(root) < 14 else 3
        if root.endswith(("ов", "ев")) and (owner := self._lexicon.words[root[:-2]]).known:
            return [[owner]]  # «меньерова болезнь»
        forms = self._misspelt(folded, root, 1)
        if not forms and (parts := self._split(folded) or self._unglue(folded)):
            return [[part] for part in parts]
        forms = (
            forms
            or self._sounding_like(root, token.isascii() or token.istitle())
            or (self._misspelt(folded, root, slips) if slips > 1 else [])
            or self._spelt_by_ear(folded)
        )
        return [self._words(forms)] if forms else []

    def _misspelt(self, folded: str, root: str, slips: int) -> list[str]:
        """The nearest forms, by the whole word or by its stem. Few slips touch the first letter, and those swap it."""
        hits = []
        for initial in dict.fromkeys(folded[:2]):
            stems = self._stems[initial]
            hits += _near(folded, self._initial_forms[initial], slips)
            hits += [
                (distance, stems[other])
                for distance, other in _near(root, stems.keys(), slips)
                if len(root) >= _SHORTEST
            ]
        sound = skeleton(root)
        sounds = {form: skeleton(self._lexicon.stem_of[form]) for _, form in hits}
        # Two slips and another ending make another word: «лимфоцитома» is not «лимфоцитопения».
        hits = [(distance, form) for distance, form in hits if distance < 2 or sounds[form][-1] == sound[-1]]
        hits = sorted(hit for hit in hits if not _contrast(sound, sounds[hit[1]]))
        return [form for distance, form in hits if distance == hits[0][0]]

    def _sounding_like(self, root: str, loosely: bool) -> list[str]:
        """Latin for a Russian word, or an eponym in the other alphabet."""
        sound = skeleton(root)
        if len(sound) < _SHORTEST - loosely:
            return []
        sounds = self._sounds[sound[0]]
        hits = sorted(_near(sound, sounds.keys(), int(loosely and len(sound) > 7)))
        return [sounds[other] for distance, other in hits if distance == hits[0][0] and not _contrast(sound, other)]

    def _spelt_by_ear(self, folded: str) -> list[str]:
        """English vowels are hard to guess, so the consonants decide."""
        if not folded.isascii() or len(key := outline(folded)) < _SHORTEST_OUTLINE:
            return []
        alike = [form for form in self._initial_forms[folded[0]] if form[-1] == folded[-1] and outline(form) == key]
        hits = [form for _, form in sorted(_near(folded, alike, 3))]
        return [form for form in hits if not _contrast(skeleton(folded), skeleton(form))][:1]

    def _sounds_under(self, initial: str) -> dict[str, str]:
        letters = "abcdefghijklmnopqrstuvwxyzабвгдежзийклмнопрстуфхцчшщэюя"
        firsts = [first for first in letters if initial in (skeleton(first)[0], skeleton(first + "h")[0])]
        return {skeleton(root): form for first in firsts for root, form in self._stems[first].items()}

    def _split(self, folded: str) -> list[Word]:
        """«Ринофаринготрахеит» is rhinitis, pharyngitis and tracheitis; «вертебробазилярный» is two adjectives."""
        words = self._lexicon.words
        ending = "ит" if words[folded].stem.endswith("ит") else "itis" if folded.endswith("itis") else None
        for cut in range(len(folded) - _SHORTEST, 3, -1):
            if folded[cut - 1] in "оo" and (tail := words[folded[cut:]]).known and tail.terms:
                for head in ([folded[: cut - 1] + ending] if ending else []) + [folded[:cut]]:
                    if words[head].known and words[head].terms:
                        return [words[head], tail]
                    if head != folded[:cut] and (heads := self._split(head)):
                        return [*heads, tail]
        return []

    def _unglue(self, folded: str) -> list[Word]:
        """Two whole words whose space was lost."""
        words, forms = self._lexicon.words, self._lexicon.stem_of
        for cut in range(len(folded) - _SHORTEST, 2, -1):
            head, tail = words[folded[:cut]], words[folded[cut:]]
            if (folded[:cut] in forms or head.recased) and head.terms and tail.known and tail.terms:
                return [head, tail]
        return []


def _near(word: str, others: Iterable[str], slips: int) -> list[tuple[int, str]]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    found = extract(word, list(others), scorer=OSA.distance, score_cutoff=slips, limit=8)
    return [(distance, other) for other, distance, _ in found]


def _contrast(first: str, second: str) -> bool:
    if any(prefix + first == second or prefix + second == first for prefix in _PRIVATIVE):
        return True
    return any((a := part.search(first)) and (b := part.search(second)) and a[0] != b[0] for part in _CONTRASTS)
