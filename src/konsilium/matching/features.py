"""The numbers that describe a pair of diagnoses. Each is the same whichever of the two comes first."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from konsilium.matching.relations import Relations
from konsilium.matching.senses import Sense, sense_of
from konsilium.matching.signals import DECISIVE, FEATURES
from konsilium.matching.wording import (
    abbreviation,
    initials,
    leading_words,
    likeness_of_the_rest,
    likeness_to_name,
    opposed,
    runs_through,
    trigram_bits,
    trigram_overlap,
    word_overlap,
)
from konsilium.text.memo import Memo
from konsilium.vocabulary.linker import Linker
from konsilium.vocabulary.mentions import Mention

_COLUMN = {name: column for column, name in enumerate(FEATURES)}
_ALIKE = 0.25


class _Prepared(NamedTuple):
    sense: Sense
    kin: frozenset[str]
    """Concepts and categories: two recognised diagnoses that share none need no closer look."""
    trigrams: int
    """A set of hashed letter triples, as bits."""
    abbreviation: str
    """The letters that open it, when the vocabulary does not know them."""


class PairFeatures:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._relations = Relations(linker.vocabulary)
        self._prepared = Memo(self._prepare)
        self._weights: Memo[str, float] = Memo(lambda term: 1 / log(linker.index.frequency(term) + 8))
        self._spellings = Memo(self._spellings_of)

    def sense(self, text: str) -> Sense:
        return self._prepared[text].sense

    def _prepare(self, text: str) -> _Prepared:
        sense = sense_of(text, self.linker)
        keys = [*sense.restated, *sense.accompanying]
        if main := sense.main:
            keys += [main.concept.key, *main.rivals]
        kin = frozenset[str]().union(*map(self._relations.family.__getitem__, keys))
        return _Prepared(sense, kin, trigram_bits(sense.sound), "" if main else abbreviation(text))

    def _forms(self, main: Mention) -> tuple[str, ...]:
        """The concept, and the diagnosis of which it is a variant."""
        return tuple({main.concept.key: None, self._relations.identity[main.concept.key]: None})

    def _spellings_of(self, text: str) -> list[list[str]]:
        main = self.sense(text).main
        names = [name for key in self._forms(main) for name in self.linker.vocabulary[key].names] if main else []
        return [leading_words(name) for name in (text, *names)]

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """A row for each pair, a column for each of `FEATURES`."""
        matrix = np.zeros((len(pairs), len(FEATURES)))
        for row, (first, second) in enumerate(pairs):
            a, b = self._prepared[first], self._prepared[second]
            if a.sense.denied != b.sense.denied:
                found: dict[str, float] = {"one_denied": 1}
            elif not (a.sense.main and b.sense.main):
                found = self._compare_wording(a, b) | self._compare_letters(first, second)
            elif not a.kin.isdisjoint(b.kin):
                found = self._compare_recognised(a.sense, b.sense, a.sense.main, b.sense.main)
            else:
                continue
            for name, value in found.items():
                if value:
                    matrix[row, _COLUMN[name]] = value
        return matrix

    def _compare_letters(self, first: str, second: str) -> dict[str, float]:
        tries = [
            (letters, words)
            for short, long in ((first, second), (second, first))
            if (letters := self._prepared[short].abbreviation)
            for words in self._spellings[long]
            if words and words[0][0] == letters[0] and words != [letters]
        ]
        if any(letters in initials(words) for letters, words in tries):
            return {"initials": 1}
        return {"letters": any(runs_through(letters, words) for letters, words in tries)}

    def _compare_wording(self, first: _Prepared, second: _Prepared) -> dict[str, float]:
        a, b = first.sense, second.sense
        found: dict[str, float] = {"unrecognised": 1} | self._mentioning(a, b)
        trigrams = trigram_overlap(first.trigrams, second.trigrams)
        if trigrams > _ALIKE:
            if opposed(a, b, self.linker.lexicon.sites):
                return found | {"opposites": 1}
            found["trigrams"] = trigrams**2
            found["levenshtein"] = likeness_of_the_rest(a.sound, b.sound) ** 2
            found["words"] = word_overlap(a.terms, b.terms) ** 2
            found["contained"] = bool(a.terms and b.terms) and (a.terms < b.terms or b.terms < a.terms)
        for known, unknown in ((a, b), (b, a)):
            if known.main and unknown.terms:
                names = [name for key in self._forms(known.main) for name in self.linker.index.of_concept[key]]
                likenesses = (likeness_to_name(unknown.terms, name, self._weights) for name in names)
                found["like_a_name"] = max(likenesses, default=0)
        return found

    def _compare_recognised(self, a: Sense, b: Sense, first: Mention, second: Mention) -> dict[str, float]:
        found = self._compare_concepts(*self._closest(first, second))
        if found.keys().isdisjoint(DECISIVE):
            found |= self._mentioning(a, b)
            found["shared_words"] = word_overlap(a.terms, b.terms)
        return found

    def _mentioning(self, a: Sense, b: Sense) -> dict[str, float]:
        found: dict[str, float] = {}
        for one, other in ((a, b), (b, a)):
            if one.main and other.restated and self._relations.any_same(one.main.concept.key, other.restated):
                found["restated"] = 1
            elif one.main and other.accompanying and self._relations.any_same(one.main.concept.key, other.accompanying):
                found["accompanying"] = 1
        return found

    def _closest(self, a: Mention, b: Mention) -> tuple[Mention, Mention]:
        """An abbreviation with several meanings is taken in the one that the other diagnosis has."""
        illness, vocabulary = self._relations.illness, self.linker.vocabulary
        if (a.rivals or b.rivals) and illness[a.concept.key] != illness[b.concept.key]:
            keys = [(x, y) for x in (a.concept.key, *a.rivals) for y in (b.concept.key, *b.rivals)]
            if agreeing := [vocabulary[illness[x]] for x, y in keys if illness[x] == illness[y]]:
                agreed = min(agreeing, key=lambda concept: concept.key)
                first, second = (
                    m if illness[m.concept.key] == agreed.key else m._replace(concept=agreed, qualifiers=frozenset())
                    for m in (a, b)
                )
                return first, second
        return a, b

    def _compare_concepts(self, a: Mention, b: Mention) -> dict[str, float]:
        relations, sites = self._relations, self.linker.lexicon.sites
        x, y = a.concept.key, b.concept.key
        if relations.family[x].isdisjoint(relations.family[y]):
            return {}
        if relations.at_odds(a, b):
            return {"qualifiers_differ": 1}
        here, there = a.details & sites, b.details & sites
        if x == y and here and there and here.isdisjoint(there) and relations.breadth[x]:
            return {"sites_differ": 1}
        found: dict[str, float] = {"guessed": a.approximate or b.approximate}
        if a.details or b.details:
            only_a, only_b = a.details - b.details - sites, b.details - a.details - sites
            found["details_differ"] = bool(only_a and only_b)
            found["unlisted_kind"] = min(
                max(relations.breadth[x] * bool(only_a), relations.breadth[y] * bool(only_b)), 2
            )
        if relations.illness[x] == relations.illness[y]:
            return found | {"same_concept" if relations.identity[x] == relations.identity[y] else "same_illness": 1}
        found |= {"same_code": a.code == b.code, "same_category": a.code[:3] == b.code[:3]}
        found["finding"] = a.concept.finding != b.concept.finding
        for broad, narrow in ((x, y), (y, x)):
            if relations.is_above(broad, narrow):
                usual = relations.is_usual(broad, narrow)
                return found | {"broader": 1, "usual": usual, "breadth": relations.breadth[broad] * (not usual)}
        for one, narrow in ((x, y), (y, x)):
            if relations.is_above(illness := relations.illness[one], narrow):
                # «Острый синусит» adds only its course, so it still covers frontal sinusitis.
                plain = relations.identity[one] == one
                return found | {"cousins": 1, "usual": plain and relations.is_usual(illness, narrow)}
        return found
