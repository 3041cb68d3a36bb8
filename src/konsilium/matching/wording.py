"""Likeness of wording, for diagnoses that the vocabulary lacks."""

import re

from konsilium.matching.senses import Sense

_TRIGRAM_BITS = 1024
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


def initials(name: str) -> set[str]:
    """How the name may be abbreviated: with its prepositions and without."""
    words = _WORD.findall(_PHRASE_END.split(name.lower(), 1)[0])
    return {"".join(word[0] for word in words if len(word) > shortest) for shortest in (0, 2)}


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
