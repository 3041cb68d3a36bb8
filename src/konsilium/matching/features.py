"""The numbers that describe a pair of diagnoses. Each is the same whichever of the two comes first."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from konsilium.language import Phrase
from konsilium.matching.relations import Relations
from konsilium.matching.senses import Sense, sense_of
from konsilium.text.memo import Memo
from konsilium.vocabulary.linker import Linker
from konsilium.vocabulary.mentions import Mention


class Signal(NamedTuple):
    sign: int
    """The way it may push the answer: 1 towards the same diagnosis, -1 away from it."""
    reason: Phrase


FEATURES = {
    "same_concept": Signal(1, Phrase("both name one diagnosis", "оба называют один диагноз")),
    "same_illness": Signal(1, Phrase("one illness, of a compatible course", "одна болезнь, течение совместимо")),
    "broader": Signal(1, Phrase("one is a kind of the other", "один — разновидность другого")),
    "breadth": Signal(-1, Phrase("the broader one covers many diagnoses", "более общий охватывает много диагнозов")),
    "cousins": Signal(1, Phrase("both are kinds of one diagnosis", "оба — разновидности одного диагноза")),
    "same_code": Signal(1, Phrase("the same ICD-10 code", "один код МКБ-10")),
    "same_category": Signal(1, Phrase("the same ICD-10 category", "одна рубрика МКБ-10")),
    "qualifiers_differ": Signal(-1, Phrase("the course, type or cause differs", "различаются течение, тип или причина")),
    "one_denied": Signal(-1, Phrase("one of them is denied", "один из диагнозов отрицается")),
    "restated": Signal(1, Phrase("one is explained as the other", "один поясняется через другой")),
    "accompanying": Signal(1, Phrase("one mentions the other", "один упоминает другой")),
    "finding": Signal(-1, Phrase("a symptom is not its cause", "симптом — не его причина")),
    "guessed": Signal(-1, Phrase("a name was only guessed", "название лишь угадано")),
    "details_differ": Signal(-1, Phrase("each adds something else", "каждый добавляет своё уточнение")),
    "unknown_detail": Signal(-1, Phrase("one adds an unknown word", "один добавляет незнакомое слово")),
    "opposites": Signal(-1, Phrase("a prefix, ending, site or number differs", "различаются приставка, окончание, орган или номер")),
    "unrecognised": Signal(0, Phrase("not in the vocabulary", "нет в словаре")),
    "words": Signal(1, Phrase("shared words", "общие слова")),
    "trigrams": Signal(1, Phrase("shared runs of letters", "общие сочетания букв")),
    "unknown_words": Signal(1, Phrase("the wording shares words", "в формулировках общие слова")),
    "unknown_contained": Signal(1, Phrase("one wording holds the other", "одна формулировка входит в другую")),
    "unknown_trigrams": Signal(1, Phrase("the wording shares runs of letters", "в формулировках общие сочетания букв")),
    "unknown_levenshtein": Signal(1, Phrase("the spelling is close", "написание близко")),
}
_COLUMN = {name: column for column, name in enumerate(FEATURES)}
_OPPOSED = re.compile(r"^(?:gipo|giper|makro|mikro|bradi|tagi|ne|non|endo|ekso|para|peri|psevdo)|(?:it|os|om)$")
_TRIGRAM_BITS = 1024


class _Prepared(NamedTuple):
    sense: Sense
    kin: frozenset[str]
    """Concepts, categories and terms: a pair that shares none needs no closer look."""
    trigrams: int


class PairFeatures:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._relations = Relations(linker.vocabulary)
        self._prepared = Memo(self._prepare)

    def sense(self, text: str) -> Sense:
        return self._prepared[text].sense

    def _prepare(self, text: str) -> _Prepared:
        sense = sense_of(text, self.linker)
        keys = [*sense.restated, *sense.accompanying]
        if main := sense.main:
            keys += [main.concept.key, *main.rivals]
        padded = f" {sense.sound} ".encode()
        bits = {(a * 961 + b * 31 + c) % _TRIGRAM_BITS for a, b, c in zip(padded, padded[1:], padded[2:], strict=False)}
        kin = sense.terms.union(*map(self._relations.family.__getitem__, keys))
        return _Prepared(sense, kin, sum(1 << bit for bit in bits))

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """A row for each pair, a column for each of `FEATURES`."""
        matrix = np.zeros((len(pairs), len(FEATURES)))
        if not pairs:
            return matrix
        firsts, seconds = ([self._prepared[pair[side]] for pair in pairs] for side in (0, 1))
        trigrams, unknown, denied = [], [], []
        for row, (a, b) in enumerate(zip(firsts, seconds, strict=True)):
            trigrams.append(2 * (a.trigrams & b.trigrams).bit_count() / (a.trigrams.bit_count() + b.trigrams.bit_count() or 1))
            unknown.append(a.sense.main is None or b.sense.main is None)
            denied.append(a.sense.denied != b.sense.denied)
            if not denied[-1] and (trigrams[-1] > 0.5 or not a.kin.isdisjoint(b.kin)):
                for name, value in self._compare(a.sense, b.sense).items():
                    matrix[row, _COLUMN[name]] = value
        sounds = ([prepared.sense.sound for prepared in side] for side in (firsts, seconds))
        levenshtein = cpdist(*sounds, scorer=Levenshtein.normalized_similarity, dtype=np.float64)
        by_wording = np.array(unknown) & ~np.array(denied)
        matrix[:, _COLUMN["one_denied"]] = denied
        matrix[:, _COLUMN["unrecognised"]] = by_wording
        matrix[:, _COLUMN["trigrams"]] = np.array(trigrams) * ~np.array(unknown) * ~np.array(denied)
        matrix[:, _COLUMN["unknown_trigrams"]] = np.array(trigrams) ** 2 * by_wording
        matrix[:, _COLUMN["unknown_levenshtein"]] = levenshtein**2 * by_wording
        return matrix

    def _compare(self, a: Sense, b: Sense) -> dict[str, float]:
        shared = len(a.terms & b.terms)
        words = 2 * shared / (len(a.terms) + len(b.terms) or 1)
        if a.main and b.main:
            found = self._compare_concepts(*self._closest(a.main, b.main))
            if "same_concept" in found or "same_illness" in found or "qualifiers_differ" in found:
                return found
            found["words"] = words
        else:
            found = {"unknown_words": words**2, "unknown_contained": 0 < shared == min(len(a.terms), len(b.terms))}
        found["opposites"] = self._opposed(a, b)
        same = self._relations.any_same
        for one, other in ((a, b), (b, a)):
            if one.main and same(one.main.concept.key, other.restated):
                found["restated"] = 1
            elif one.main and same(one.main.concept.key, other.accompanying):
                found["accompanying"] = 1
        return found

    def _closest(self, a: Mention, b: Mention) -> tuple[Mention, Mention]:
        """An abbreviation with several meanings is taken in the one that the other diagnosis has."""
        illness, vocabulary = self._relations.illness, self.linker.vocabulary
        if (a.rivals or b.rivals) and illness[a.concept.key] != illness[b.concept.key]:
            keys = [(x, y) for x in (a.concept.key, *a.rivals) for y in (b.concept.key, *b.rivals)]
            if agreeing := [vocabulary[illness[x]] for x, y in keys if illness[x] == illness[y]]:
                agreed = min(agreeing, key=lambda concept: concept.key)
                first, second = (m if illness[m.concept.key] == agreed.key else m._replace(concept=agreed, qualifiers=frozenset()) for m in (a, b))
                return first, second
        return a, b

    def _compare_concepts(self, a: Mention, b: Mention) -> dict[str, float]:
        relations = self._relations
        x, y = a.concept.key, b.concept.key
        if relations.family[x].isdisjoint(relations.family[y]):
            return {"finding": a.concept.finding != b.concept.finding}
        if relations.at_odds(a, b):
            return {"qualifiers_differ": 1}
        found: dict[str, float] = {
            "guessed": a.approximate or b.approximate,
            "details_differ": bool(a.details and b.details and a.details.isdisjoint(b.details)),
            "unknown_detail": not all(map(self.linker.index.frequency, a.details ^ b.details)),
        }
        if relations.illness[x] == relations.illness[y]:
            return found | {"same_concept" if relations.identity[x] == relations.identity[y] else "same_illness": 1}
        found |= {"same_code": a.code == b.code, "same_category": a.code[:3] == b.code[:3]}
        found["finding"] = a.concept.finding != b.concept.finding
        for broad, narrow in ((x, y), (y, x)):
            if relations.is_above(broad, narrow):
                return found | {"broader": 1, "breadth": relations.breadth[broad]}
        cousins = relations.is_above(relations.illness[x], y) or relations.is_above(relations.illness[y], x)
        return found | {"cousins": cousins}

    def _opposed(self, a: Sense, b: Sense) -> bool:
        """Whether the wordings part over something small that decides: hypo- and hyper-, B and C, liver and lung."""
        only_a, only_b = a.terms - b.terms, b.terms - a.terms
        if not (only_a and only_b):
            return False
        sites = self.linker.lexicon.sites
        if not (sites.isdisjoint(only_a) or sites.isdisjoint(only_b)):
            return True
        if all(any(term[0] == "#" or term[0].isdigit() for term in terms) for terms in (only_a, only_b)):
            return True
        words_a, words_b = set(a.sound.split()), set(b.sound.split())
        roots = {_OPPOSED.sub("", word) for word in words_a - words_b}
        return any(_OPPOSED.sub("", word) in roots for word in words_b - words_a)
