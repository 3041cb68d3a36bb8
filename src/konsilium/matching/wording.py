"""Likeness of wording, for diagnoses that the vocabulary lacks."""

import re
from collections.abc import Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from konsilium.matching.senses import Sense
from konsilium.vocabulary.lexicon import DISEASE
from konsilium.vocabulary.names import Name

_TRIGRAM_BITS = 1024
_MOST_WORDS, _LONGEST_WORD = 8, 25
_OPPOSED = re.compile(r"^(?:gipo|giper|makro|mikro|bradi|tagi|ne|non|endo|ekso|para|peri|psevdo)|(?:it|os|om)$")
_ABBREVIATION = re.compile(r"[\W\d]*([A-ZА-Я]{2,6})\b")
_WORD = re.compile(r"[^\W\d]+")
_PHRASE_END = re.compile(r"[,(:;]")


def word_overlap(a: frozenset[str], b: frozenset[str]) -> float:
    return 2 * len(a & b) / (len(a) + len(b) or 1)


def trigram_bits(text: str) -> int:
    padded = f" {text} ".encode()
    triples = zip(padded, padded[1:], padded[2:], strict=False)
    return sum({1 << (a * 961 + b * 31 + c) % _TRIGRAM_BITS for a, b, c in triples})


def trigram_overlap(a: int, b: int) -> float:
    return 2 * (a & b).bit_count() / (a.bit_count() + b.bit_count() or 1)


def abbreviation(text: str) -> str:
    """The abbreviation that opens the diagnosis, if any."""
    found = _ABBREVIATION.match(text)
    return found[1].lower() if found else ""


def leading_words(name: str) -> list[str]:
    return _WORD.findall(_PHRASE_END.split(name.lower(), 1)[0])[:_MOST_WORDS]


def initials(words: Sequence[str]) -> set[str]:
    """With the prepositions and without."""
    return {"".join(word[0] for word in words if len(word) > shortest) for shortest in (0, 2)}


def runs_through(letters: str, words: Sequence[str]) -> bool:
    """Each word gives its initial, and a long one further letters: «ДПНП» is «диабетическая полинейропатия»."""
    words = [word for word in words if len(word) > 2]
    parts = (word[0] + "".join(f"{letter}?" for letter in word[3:_LONGEST_WORD] if len(word) > 9) for word in words)
    return len(words) <= len(letters) and re.fullmatch("".join(parts), letters) is not None


def likeness_of_the_rest(a: str, b: str) -> float:
    """Levenshtein similarity of the words that the two do not share."""
    first, second = set(a.split()), set(b.split())
    return Levenshtein.normalized_similarity(" ".join(sorted(first - second)), " ".join(sorted(second - first)))


def likeness_to_name(terms: frozenset[str], name: Name, weights: Mapping[str, float]) -> float:
    """The share of the terms found in the name, if only as the start of a word, times their share of the name."""
    stems = name.wording.split()
    found = sum(weights[t] for t in terms if t in name.terms or (len(t) > 2 and any(s.startswith(t) for s in stems)))
    if not found:
        return 0.0
    return (
        found
        / sum(map(weights.__getitem__, terms))
        * min(1, found / sum(weights[t] for t in name.terms - {DISEASE} or name.terms))
    )


def opposed(a: Sense, b: Sense, sites: frozenset[str]) -> bool:
    """Whether the wordings part over something small that decides: hypo- and hyper-, B and C, liver and lung."""
    only_a, only_b = a.terms - b.terms, b.terms - a.terms
    if not (sites.isdisjoint(only_a) or sites.isdisjoint(only_b)):
        return True
    if all(any(term[0] == "#" or term[0].isdigit() for term in terms) for terms in (only_a, only_b)):
        return True
    words_a, words_b = set(a.sound.split()), set(b.sound.split())
    roots = {_OPPOSED.sub("", word) for word in words_a - words_b}
    return any(_OPPOSED.sub("", word) in roots for word in words_b - words_a)
