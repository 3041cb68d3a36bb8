"""Finds thousands of phrases at once, in any inflection.

A phrase may have choices, `(a|b)`, and optional parts, `[a]` or `[a|b]`. With `=` in front it must stand in just that
form, and with `^` have a capital too. A clipped word is found with or without its full stop. `иррад*` is
any word that begins so.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.text.alphabet import SHORTEST_PREFIX, Alphabet
from konsilium.text.folding import skeleton
from konsilium.text.tokens import split_words

Payload = TypeVar("Payload")
Hit = tuple[int, int, Sequence[Payload]]
"""The first token, the token after the last, and the payloads of the phrase."""

MAX_VARIANTS = 5000
_GROUP = re.compile(r"\(([^()\[\]]*\|[^()\[\]]*)\)|\[([^()\[\]]*)\]")
_PREFIX = re.compile(rf"([^\W\d]{{{SHORTEST_PREFIX},}})\*")
_CLIPPING_STOP = re.compile(r"(?<=[^\W\d])\.")


def expand(phrase: str) -> list[str]:
    """Every wording that a phrase stands for."""
    pending = [_CLIPPING_STOP.sub("[.] ", phrase)] if "." in phrase else [phrase]
    done: list[str] = []
    while pending:
        wording = pending.pop()
        if group := _GROUP.search(wording):
            choices = group[1].split("|") if group[1] is not None else [*group[2].split("|"), ""]
            pending += dict.fromkeys(wording[: group.start()] + choice + wording[group.end() :] for choice in choices)
        else:
            done.append(wording)
        if len(done) > MAX_VARIANTS:
            too_many = Phrase(
                "«{}» stands for more than {} wordings. Split it.", "«{}» даёт больше {} вариантов. Разбейте фразу."
            )
            raise InputError(too_many.format(phrase, MAX_VARIANTS))
    return done


def _wordings(phrase: str) -> list[list[str]]:
    plain = phrase.lstrip("=^")
    return list(map(split_words, expand(_PREFIX.sub(r"\1", plain) if "*" in plain else plain)))


class PhraseIndex(Generic[Payload]):
    """Phrases that compete with each other: the leftmost wins, then the longest. Made by `Lexicon.index`."""

    def __init__(self, entries: Iterable[tuple[str, Payload]]) -> None:
        self.entries: list[tuple[str, list[str], Payload]] = []
        self.prefixes: list[str] = []
        for phrase, payload in entries:
            if "*" in phrase:
                self.prefixes += _PREFIX.findall(phrase.lower())
            mark = phrase[0] if phrase[0] in "=^" else ""
            self.entries += [(mark, words, payload) for words in _wordings(phrase) if words]

    def compile(self, alphabet: Alphabet) -> None:
        free: dict[str, list[Payload]] = {}
        literal: dict[str, dict[str, list[tuple[bool, Payload]]]] = {}
        for mark, words, payload in self.entries:
            spelt = alphabet.spell(words)
            payloads = free.setdefault(spelt, [])
            if mark:
                exact = literal.setdefault(spelt, {}).setdefault(skeleton("".join(words)), [])
                if (mark == "^", payload) not in exact:
                    exact.append((mark == "^", payload))
            elif payload not in payloads:
                payloads.append(payload)
        self.entries.clear()
        self._patterns = [(payloads, literal.get(spelt)) for spelt, payloads in free.items()]
        self._search = AhoCorasick(
            list(free), MatchKind.LeftmostLongest, store_patterns=False, implementation=Implementation.ContiguousNFA
        ).find_matches_as_indexes

    def find(self, spelt: str, words: list[str]) -> list[Hit[Payload]]:
        """A phrase in its literal form comes before those that merely share its lemmas."""
        hits: list[Hit[Payload]] = []
        for number, first, after in self._search(spelt):
            payloads, literal = self._patterns[number]
            if literal:
                typed = words[first] if after - first == 1 else "".join(words[first:after])
                if exact := literal.get(skeleton(typed)):
                    payloads = [payload for cased, payload in exact if not cased or not typed.islower()] + payloads
            if payloads:
                hits.append((first, after, payloads))
        return hits


class Lexicon:
    """Indexes that share one alphabet, so that a text is spelt once for all of them."""

    def __init__(self) -> None:
        self._indexes: list[PhraseIndex[Any]] = []
        self._misspelt: dict[str, None] = {}

    def index(self, entries: Iterable[tuple[str, Payload]], *, typos: bool = False) -> PhraseIndex[Payload]:
        """An index that can be searched once the lexicon is compiled."""
        index = PhraseIndex(entries)
        self._indexes.append(index)
        if typos:
            self._misspelt |= {word: None for mark, words, _ in index.entries if not mark for word in words}
        return index

    def allow_typos(self, phrases: Iterable[str]) -> None:
        """For some of the phrases of an index."""
        self._misspelt |= {word: None for phrase in phrases for words in _wordings(phrase) for word in words}

    def compile(self) -> Alphabet:
        words = {word: None for index in self._indexes for _, words, _ in index.entries for word in words}
        alphabet = Alphabet(words, self._misspelt, {prefix for index in self._indexes for prefix in index.prefixes})
        for index in self._indexes:
            index.compile(alphabet)
        return alphabet
