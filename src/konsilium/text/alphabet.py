"""Spells a text with one character for each word's lemma, so that phrases can be sought as plain substrings."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations

from rapidfuzz.distance import OSA

from konsilium.text.folding import twin
from konsilium.text.lemmas import is_known, lemmas, stem
from konsilium.text.memo import Memo

UNKNOWN = " "
SHORTEST_PREFIX = 4
_SURROGATES = range(0xD800, 0xE000)
_MISSPELT_STEM_LENGTHS = range(5, 25)
_GLUED = re.compile("(.{5,25}?)(?:в|на|до|за|при)|(?:в|на|с)(.{5,25})")


class Alphabet:
    """Lemmas that share one of the given words share a character.

    The `misspelt` words are known through one typo, and all the words that begin with one of the `prefixes` are one.
    """

    def __init__(self, words: Iterable[str], misspelt: Iterable[str] = (), prefixes: Iterable[str] = ()) -> None:
        self._prefixes: dict[str, list[str]] = {}
        for prefix in sorted(prefixes, key=len):
            self._prefixes.setdefault(prefix[:SHORTEST_PREFIX], []).append(prefix)
        groups: dict[str, list[str]] = {}
        for word in words:
            first, *others = [groups.setdefault(lemma, [lemma]) for lemma in self._spellings(word)]
            for other in others:
                if groups[other[0]] is not first:
                    first.extend(other)
                    groups.update(dict.fromkeys(other, first))
        numbers: dict[str, int] = {}
        self._by_lemma = {
            lemma: _character(numbers.setdefault(group[0], len(numbers))) for lemma, group in groups.items()
        }
        self._by_word = Memo(self.symbol)
        self._by_deletion: dict[str, tuple[str, str]] = {}
        self._edges: set[str] = set()
        for word in misspelt:
            if len(base := stem(word.lower().replace("ё", "е"))) in _MISSPELT_STEM_LENGTHS:
                self._edges |= {base[:3], base[-3:]}
                for key in _deletions(base):
                    self._by_deletion.setdefault(key, (base, self._by_lemma[self._lemmas(word)[0]]))

    def _spellings(self, word: str) -> tuple[str, ...]:
        """Latin «c» and Cyrillic «с» are one word even when the phrases hold both."""
        forms = self._lemmas(word)
        return (*forms, other) if len(word) <= 2 and (other := twin(forms[0])) else forms

    def spell(self, words: Sequence[str]) -> str:
        """One character for each token; `UNKNOWN` for those in no phrase."""
        return "".join(map(self._by_word.__getitem__, words))

    def _lemmas(self, word: str) -> tuple[str, ...]:
        for prefix in self._prefixes.get(word[:SHORTEST_PREFIX].lower(), ()):
            if word.lower().startswith(prefix):
                return (prefix,)
        return lemmas(word)

    def symbol(self, word: str) -> str:
        forms = self._lemmas(word)
        for lemma in forms:
            if lemma in self._by_lemma:
                return self._by_lemma[lemma]
        if len(word) <= _MISSPELT_STEM_LENGTHS.start:
            other = twin(forms[-1])
            return self._by_lemma.get(lemmas(other)[0], UNKNOWN) if other else UNKNOWN
        is_unknown = len(forms[-1]) == len(word) and word.isalpha() and not is_known(forms[-1])
        return self._corrected(forms) if is_unknown else UNKNOWN

    def _corrected(self, stems: tuple[str, ...]) -> str:
        for typed in stems:
            # A typo seldom touches both ends.
            if len(typed) in _MISSPELT_STEM_LENGTHS and (typed[:3] in self._edges or typed[-3:] in self._edges):
                for base, symbol in filter(None, map(self._by_deletion.get, _deletions(typed))):
                    if OSA.distance(typed, base) <= 1:
                        return symbol
        if glued := _GLUED.fullmatch(stems[-1]):
            word = glued[1] or glued[2]
            return self._by_word[word] if stem(word) in self._by_deletion else UNKNOWN
        return UNKNOWN


def _deletions(word: str) -> list[str]:
    """Two words a typo apart have one of these in common."""
    return [word, *map("".join, combinations(word, len(word) - 1))][::-1]


def _character(number: int) -> str:
    code = ord(UNKNOWN) + 1 + number
    return chr(code if code < _SURROGATES.start else code + len(_SURROGATES))
