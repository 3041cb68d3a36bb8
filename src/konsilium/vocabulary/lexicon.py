"""From a word as typed to its meaning: the terms in which names and text are compared."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import rtoml

from konsilium.text.folding import fold_word, twin
from konsilium.text.lemmas import is_known, lemmas
from konsilium.text.memo import Memo
from konsilium.text.tokens import split_words
from konsilium.vocabulary.stems import is_adjective, stem

WORDS = Path(__file__).with_name("words")
DISEASE = "disease"
NOTHING: frozenset[str] = frozenset()

_MARKS = {".": "stop", "?": "question", "(": "open", "[": "open", ")": "close", "]": "close", "+": "with", "/": "slash"}
_MARKS |= dict.fromkeys("\n;!…", "stop") | dict.fromkeys(",:-=→>", "comma")
_LETTERS = str.maketrans("авсдебкнмр", "abcdebkhmp")
_PREFIXES = frozenset(
    split_words("не пост пре анти суб пери пара гипер поли non post pre anti sub peri para hyper poly")
)


class Word(NamedTuple):
    stem: str
    terms: frozenset[str] = NOTHING
    cue: str = ""
    """For a mark or a word of cues.toml, what it does. Such a word has no terms."""
    known: bool = True
    adjective: bool = False
    clipped: bool = False
    """A full stop after it does not end the sentence."""
    recased: bool = False
    """An abbreviation, but not in its usual letter case."""


class Stock(NamedTuple):
    """The words that names are made of."""

    forms: Sequence[str]
    stems: Sequence[str]
    abbreviations: Sequence[str]

    @classmethod
    def of(cls, names: Iterable[str]) -> Self:
        words = {word for word in split_words("\n".join(names)) if len(word) > 1 and word.isalpha()}
        abbreviations = {word for word in words if not word[1:].islower()}
        forms = sorted({fold_word(word) for word in words - abbreviations})
        return cls(forms, [stem(form) for form in forms], sorted(abbreviations))


class Lexicon:
    def __init__(self, stock: Stock) -> None:
        self.stem_of = dict(zip(stock.forms, stock.stems, strict=True))
        self._abbreviations = frozenset(stock.abbreviations)
        self._folded_abbreviations = frozenset(map(fold_word, stock.abbreviations))
        self._by_form: dict[str, Word] = {}
        self._by_stem: dict[str, Word] = {}
        self._phrases: dict[str, list[tuple[list[str], Word]]] = {}
        sites, synonyms, cues = (rtoml.load(WORDS / f"{name}.toml") for name in ("sites", "synonyms", "cues"))
        neutral = _entries(cues.pop("neutral"))
        for cue, entries in cues.items():
            for entry in _entries(entries):
                self._add(entry, Word("", cue=cue))
        for key, entries in (sites | synonyms).items():
            for entry in _entries(entries) + [key] * key.isalpha():
                self._add(entry, Word("", frozenset(key.split())))
        for phrases in self._phrases.values():
            phrases.sort(key=lambda phrase: -len(phrase[0]))
        self.stem_of |= {entry: stem(entry) for entry in neutral if entry.islower() and entry.isalpha()}
        self.stems = frozenset(self.stem_of.values())
        self.words = Memo(self._word)
        self.sites = frozenset(sites)
        self.neutral = frozenset(term for entry in neutral for term in self.words[entry.rstrip("!")].terms)
        self.unspecific = self.sites | self.neutral

    def _add(self, entry: str, meaning: Word) -> None:
        forms = [fold_word(token) for token in split_words(entry.rstrip("!"))]
        if forms[1:] == ["."] and forms[0] not in self._by_form and len(forms[0]) > 1 and forms[0] != "об":
            self._by_form[forms[0]] = meaning._replace(clipped=True)
        elif len(forms) > 1:
            stems = [self._stem(form) for form in forms]
            self._phrases.setdefault(stems[0], []).append((stems[1:], meaning._replace(stem=" ".join(stems))))
            self.stem_of |= {form: root for form, root in zip(forms, stems, strict=True) if len(form) > 4}
        elif entry.endswith("!") or entry.isupper() or (meaning.cue and len(entry) <= 4):
            self._by_form[forms[0]] = meaning
        else:
            self._by_stem[self.stem_of.setdefault(forms[0], self._stem(forms[0]))] = meaning

    def _stem(self, folded: str) -> str:
        return self.stem_of.get(folded) or stem(folded)

    def _word(self, token: str) -> Word:
        folded = fold_word(token)
        if not folded[:1].isalpha():
            if folded[:1].isdigit():
                return Word(folded, frozenset([folded]))
            return Word(folded, cue=_MARKS.get(folded[:1], "skip"))
        root = self._stem(folded)
        listed = self._by_form.get(folded)
        if token in self._abbreviations and not (listed and listed.terms):
            return Word(folded, frozenset([f"={folded}"]))
        if not listed and root not in self.stems and folded.endswith(("ом", "ому", "ем", "ему")):
            tumour = folded.removesuffix("у")  # «папиллом» and «глаукому» only look like adjectives
            root = tumour if tumour in self.stems else root
            return self._meaning(token, folded, root, root != tumour and is_adjective(folded))
        return self._meaning(token, folded, root, is_adjective(folded))

    def _meaning(self, token: str, folded: str, root: str, adjective: bool) -> Word:
        listed = self._by_form.get(folded)
        meaning = listed or self._by_stem.get(root)
        if not (adjective or listed or (meaning and meaning.cue)) and self._is_namesake(folded, root):
            return Word(root, frozenset([f"{folded}*"]), known=False)
        if listed := meaning:
            return Word(root, listed.terms, listed.cue, True, listed.clipped or adjective, listed.clipped)
        if len(folded) == 1:
            return letter(folded)
        if folded not in self.stem_of:
            for spelling in (folded, twin(folded) if token.isupper() else None):
                if spelling in self._folded_abbreviations:
                    return Word(folded, frozenset([f"={spelling}"]), recased=not token.isupper())
        return Word(root, frozenset([root]), "", root in self.stems, adjective)

    def _is_namesake(self, folded: str, root: str) -> bool:
        """Another noun of the same stem: «запах» is not «запой», nor «эозинофилы» «эозинофилия»."""
        if folded in self.stem_of or root not in self.stems or is_adjective(folded) or not is_known(folded):
            return False
        nouns = [form for form in self._forms_of[root] if not is_adjective(form)]
        own = set(lemmas(folded))
        if any(lemma.endswith(("ть", "ый", "ся")) for lemma in own):  # «аорта расширена» is «расширение аорты»
            return False
        endings = {lemma[-3:] for lemma in own}
        return bool(nouns) and all(
            is_known(noun) and endings.isdisjoint(lemma[-3:] for lemma in lemmas(noun)) for noun in nouns
        )

    @cached_property
    def _forms_of(self) -> dict[str, list[str]]:
        forms: dict[str, list[str]] = {}
        for form, root in self.stem_of.items():
            forms.setdefault(root, []).append(form)
        return forms

    def is_abbreviation(self, token: str) -> bool:
        return token in self._abbreviations

    def opens_phrase(self, word: Word) -> bool:
        return word.stem in self._phrases

    def phrase(self, tokens: Sequence[str], words: Sequence[Word], at: int) -> tuple[Word, int]:
        """The meaning that starts at this token, and the position after it: «щитовидная железа» is one word."""
        word, after = words[at], at + 1
        if after == len(words):
            return word, after
        for rest, meaning in self._phrases.get(word.stem, ()):
            if rest[0] == words[after].stem and rest == [other.stem for other in words[after : after + len(rest)]]:
                return meaning, after + len(rest)
        if not (second := tokens[after]).isalpha():
            return word, after
        first = tokens[at].lower()
        whole = first + second.lower()
        opens = first in _PREFIXES or (len(first) > 3 and first[-1] in "оo")
        if opens or (whole in self.stem_of and min(len(first), len(second)) > 2 and not word.cue):
            joined = self.words[whole]
            if joined.known or first == "non":
                return joined, after + 1
        return word, after


def letter(folded: str) -> Word:
    """A letter that names a kind, as in «гепатит С», in whichever alphabet it was typed."""
    return Word(folded, frozenset([f"#{folded.translate(_LETTERS)}"]))


def _entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",")]
