"""The numbers that describe a pair of diagnoses. Each is the same whichever of the two comes first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from konsilium.matching.relations import Relations
from konsilium.matching.senses import Sense, sense_of
from konsilium.matching.signals import DECISIVE, FEATURES
from konsilium.matching.wording import abbreviation, initials, opposed, trigram_bits, trigram_overlap, word_overlap
from konsilium.text.memo import Memo
from konsilium.vocabulary.lexicon import DISEASE
from konsilium.vocabulary.linker import Linker
from konsilium.vocabulary.mentions import Mention

_COLUMN = {name: column for column, name in enumerate(FEATURES)}
_ALIKE = 0.25


class _Prepared(NamedTuple):
    sense: Sense
    kin: frozenset[str]
    """Concepts, categories and terms: two recognised diagnoses that share none need no closer look."""
    trigrams: int
    """A set of hashed letter triples, as bits."""
    abbreviation: str


class PairFeatures:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._relations = Relations(linker.vocabulary)
        self._prepared = Memo(self._prepare)
        self._initials = Memo(self._initials_of)

    def sense(self, text: str) -> Sense:
        return self._prepared[text].sense

    def _prepare(self, text: str) -> _Prepared:
        sense = sense_of(text, self.linker)
        keys = [*sense.restated, *sense.accompanying]
        if main := sense.main:
            keys += [main.concept.key, *main.rivals]
        kin = sense.terms.union(*map(self._relations.family.__getitem__, keys))
        short = abbreviation(text)
        unsettled = not main or short.upper() in main.concept.ambiguous
        return _Prepared(sense, kin, trigram_bits(sense.sound), short if unsettled else "")

    def _initials_of(self, text: str) -> frozenset[str]:
        main = self.sense(text).main
        return frozenset(
            letters for name in (text, *(main.concept.names if main else ())) for letters in initials(name)
        )

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """A row for each pair, a column for each of `FEATURES`."""
        matrix = np.zeros((len(pairs), len(FEATURES)))
        for row, (first, second) in enumerate(pairs):
            a, b = self._prepared[first], self._prepared[second]
            if a.sense.denied != b.sense.denied:
                found: dict[str, float] = {"one_denied": 1}
            elif not (a.sense.main and b.sense.main):
                found = self._compare_wording(a, b)
            elif not a.kin.isdisjoint(b.kin):
                found = self._compare_recognised(a.sense, b.sense, a.sense.main, b.sense.main)
            elif a.abbreviation or b.abbreviation:
                found = {}
            else:
                continue
            if (a.abbreviation or b.abbreviation) and found.keys().isdisjoint(DECISIVE):
                spelt_out = (
                    short in self._initials[text]
                    for short, text in ((a.abbreviation, second), (b.abbreviation, first))
                    if short
                )
                found["initials"] = any(spelt_out)
            for name, value in found.items():
                if value:
                    matrix[row, _COLUMN[name]] = value
        return matrix

    def _compare_wording(self, first: _Prepared, second: _Prepared) -> dict[str, float]:
        a, b = first.sense, second.sense
        found: dict[str, float] = {
            "unrecognised": 1,
            "trigrams": trigram_overlap(first.trigrams, second.trigrams) ** 2,
            "levenshtein": Levenshtein.normalized_similarity(a.sound, b.sound) ** 2,
        }
        if found["trigrams"] > _ALIKE or not first.kin.isdisjoint(second.kin):
            if opposed(a, b, self.linker.lexicon.sites):
                return {"unrecognised": 1, "opposites": 1} | self._mentioning(a, b)
            found |= self._mentioning(a, b)
            found["words"] = word_overlap(a.terms, b.terms) ** 2
            found["contained"] = bool(a.terms and b.terms) and (a.terms < b.terms or b.terms < a.terms)
        for known, unknown in ((a, b), (b, a)):
            if known.main:
                names = self.linker.index.of_concept[known.main.concept.key]
                shared = (
                    word_overlap(name.terms - {DISEASE}, unknown.terms)
                    for name in names
                    if not name.terms.isdisjoint(unknown.terms)
                )
                found["like_a_name"] = max(shared, default=0) ** 2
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
        cousins = relations.is_above(relations.illness[x], y) or relations.is_above(relations.illness[y], x)
        return found | {"cousins": cousins}
