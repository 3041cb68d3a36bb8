"""Dictionary forms of Russian words, from every parse: the likeliest parse of «мочи» is a verb."""

import re
from functools import cache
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


_PARADIGMS = Memo[int, list[tuple[str, Any, str]]](lambda number: morphology()[0].build_paradigm_info(number))


def _read_form(form: tuple[int, int]) -> tuple[int, int, int, str, str]:
    """How likely a form of a paradigm is in a clinical note, and the affixes to cut and add for its lemma."""
    paradigm = _PARADIGMS[form[0]]
    prefix, tag, suffix = paradigm[form[1]]
    grammemes = tag.grammemes
    if grammemes & {"PREP", "CONJ", "PRCL"}:
        rank = _FUNCTION_WORD
    elif grammemes & {"impr", "GRND", "INTJ", "Abbr", "Arch"}:
        rank = _UNLIKELY
    elif grammemes & {"Name", "Surn", "Patr", "Geox", "Orgn"}:
        rank = _PROPER_NAME
    else:
        rank = _NOUN if "NOUN" in grammemes else _ADJECTIVE if "ADJF" in grammemes else _OTHER
    return rank, len(prefix), len(suffix), paradigm[0][0], paradigm[0][2].replace("ё", "е")


_FORMS = Memo(_read_form)


def _parses(word: str) -> list[tuple[int, str]]:
    # Reading the automaton directly is many times quicker than `MorphAnalyzer.parse`.
    dictionary, replaces = morphology()
    readings = {_FORMS[form] for forms in dictionary.words.similar_item_values(word, replaces) for form in forms}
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
    dictionary, replaces = morphology()
    forms = [form for forms in dictionary.words.similar_item_values(folded, replaces) for form in forms]
    best = min((_FORMS[form][0] for form in forms), default=_UNLIKELY)
    worst = best if best in (_FUNCTION_WORD, _UNLIKELY) else _PROPER_NAME
    return frozenset().union(*(_PARADIGMS[form[0]][form[1]][1].grammemes for form in forms if _FORMS[form][0] <= worst))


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
