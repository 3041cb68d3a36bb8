"""Dictionary forms of Russian words, from every parse: the likeliest parse of «мочи» is a verb."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Any

from konsilium.text.folding import fold_word
from konsilium.text.memo import Memo

_RUSSIAN = re.compile("[а-я]{2,40}")
_ENDINGS_LIST = (
    "а я у ю е и ы о ь й ом ем ой ей ою ам ям ах ях ов ев ью ия ии ию ие ий ый ая яя ое ее ые ую ым им ых их ами "
    "ями ого его ому ему ыми ими ией ием иям иях иями"
)
_ENDINGS = frozenset(_ENDINGS_LIST.split())
_ONE_LETTER_WORDS = frozenset("авикосу")
_SHORTEST_STEM = 4
_FUNCTION_WORD, _NOUN, _ADJECTIVE, _OTHER, _PROPER_NAME, _UNLIKELY = range(6)


@cache
def morphology() -> tuple[Any, Any]:
    from pymorphy3 import MorphAnalyzer

    dictionary = MorphAnalyzer(probability_estimator_cls=None, units=[]).dictionary
    return dictionary, dictionary.words.compile_replaces({"е": "ё"})


def _read_tag(number: int) -> tuple[int, frozenset[str]]:
    """How likely a form with this tag is in a clinical note, and the tag's grammemes."""
    tags: frozenset[str] = morphology()[0].gramtab[number].grammemes
    if tags & {"PREP", "CONJ", "PRCL"}:
        return _FUNCTION_WORD, tags
    if tags & {"impr", "GRND", "INTJ", "Abbr", "Arch"}:
        return _UNLIKELY, tags
    if tags & {"Name", "Surn", "Patr", "Geox", "Orgn"}:
        return _PROPER_NAME, tags
    return _NOUN if "NOUN" in tags else _ADJECTIVE if "ADJF" in tags else _OTHER, tags


_TAGS = Memo(_read_tag)


def _tag_of(form: tuple[int, int]) -> tuple[int, frozenset[str]]:
    # A paradigm lists the suffixes of all its forms, then their tags, then their prefixes.
    paradigm = morphology()[0].paradigms[form[0]]
    return _TAGS[paradigm[len(paradigm) // 3 + form[1]]]


def _read_form(form: tuple[int, int]) -> tuple[int, int, int, str, str]:
    """The rank of a form of a paradigm, and the affixes to cut and to add for its lemma."""
    dictionary, _ = morphology()
    paradigm, prefixes, suffixes = dictionary.paradigms[form[0]], dictionary.paradigm_prefixes, dictionary.suffixes
    first_prefix = len(paradigm) // 3 * 2
    head, tail = len(prefixes[paradigm[first_prefix + form[1]]]), len(suffixes[paradigm[form[1]]])
    return _tag_of(form)[0], head, tail, prefixes[paradigm[first_prefix]], suffixes[paradigm[0]].replace("ё", "е")


_FORMS = Memo(_read_form)


def _forms(word: str) -> Iterator[tuple[int, int]]:
    # Reading the automaton directly is many times quicker than `MorphAnalyzer.parse`.
    dictionary, replaces = morphology()
    return chain.from_iterable(dictionary.words.similar_item_values(word, replaces))


def _parses(word: str) -> list[tuple[int, str]]:
    readings = set(map(_FORMS.__getitem__, _forms(word)))
    return sorted(
        [(rank, prefix + word[head : len(word) - tail] + suffix) for rank, head, tail, prefix, suffix in readings]
    )


def _stems(word: str) -> tuple[str, ...]:
    cuts = [cut for cut in (4, 3, 2, 1) if len(word) - cut >= _SHORTEST_STEM and word[-cut:] in _ENDINGS]
    return (*(word[:-cut] for cut in cuts), word)


def _lemmas(word: str) -> tuple[str, ...]:
    folded = fold_word(word)
    if folded != word:
        return _LEMMAS[folded]
    if not _RUSSIAN.fullmatch(word):
        return (word,)
    parses = _parses(word)
    if not parses:
        return _stems(word)
    best = parses[0][0]
    if best == _UNLIKELY or (best == _FUNCTION_WORD and len(word) <= 3):
        return (word,)
    worst = _FUNCTION_WORD if best == _FUNCTION_WORD else _PROPER_NAME
    return tuple({lemma: None for rank, lemma in parses if rank <= worst})


_LEMMAS = Memo(_lemmas)


def lemmas(word: str) -> tuple[str, ...]:
    """The folded lemmas of a word as typed, nouns first; for a word outside the dictionary, its possible stems.

    Two words are forms of one another when they share an item.
    """
    return _LEMMAS[word]


def _grammemes(word: str) -> frozenset[str]:
    folded = fold_word(word)
    if not _RUSSIAN.fullmatch(folded) and folded not in _ONE_LETTER_WORDS:
        return frozenset()
    tags = list(map(_tag_of, _forms(folded)))
    best = min((rank for rank, _ in tags), default=_UNLIKELY)
    worst = best if best in (_FUNCTION_WORD, _UNLIKELY) else _PROPER_NAME
    return frozenset().union(*(own for rank, own in tags if rank <= worst))


_GRAMMEMES = Memo(_grammemes)


def grammemes(word: str) -> frozenset[str]:
    """The OpenCorpora tags of all likely parses, such as `NOUN` and `gent`; none for a word outside the dictionary."""
    return _GRAMMEMES[word]


def is_known(folded: str) -> bool:
    """Whether the general Russian dictionary has this word, so that it is unlikely to be a typo."""
    dictionary, replaces = morphology()
    return bool(_RUSSIAN.fullmatch(folded) and dictionary.words.similar_keys(folded, replaces))


def stem(lemma: str) -> str:
    """The word without its ending."""
    return _stems(lemma)[0]
