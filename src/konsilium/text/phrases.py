"""Finds thousands of phrases at once, in any inflection.

Each word becomes one character that stands for its lemma, and Aho-Corasick automata run over that short string.
"""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from konsilium.text.folding import twin
from konsilium.text.lemmas import lemmas
from konsilium.text.memo import Memo
from konsilium.text.tokens import split_words

Payload = TypeVar("Payload")

UNKNOWN = " "
_SURROGATES = range(0xD800, 0xE000)


class Alphabet:
    """One character for each lemma of the given phrases. Lemmas that share a word of theirs share the character."""

    def __init__(self, phrases: Iterable[str]) -> None:
        groups: dict[str, list[str]] = {}
        for word in dict.fromkeys(split_words(" ".join(phrases))):
            first, *others = (groups.setdefault(lemma, [lemma]) for lemma in lemmas(word))
            for other in others:
                if groups[other[0]] is not first:
                    first.extend(other)
                    groups.update(dict.fromkeys(other, first))
        numbers: dict[str, int] = {}
        self._by_lemma = {
            lemma: _character(numbers.setdefault(group[0], len(numbers))) for lemma, group in groups.items()
        }
        self._by_word = Memo(self._symbol)

    def _symbol(self, word: str) -> str:
        forms = lemmas(word)
        for lemma in forms:
            if lemma in self._by_lemma:
                return self._by_lemma[lemma]
        return self._by_lemma.get(twin(forms[0]) or "", UNKNOWN)

    def spell(self, words: Sequence[str]) -> str:
        """One character for each token; `UNKNOWN` for those in no phrase."""
        return "".join(map(self._by_word.__getitem__, words))


def _character(number: int) -> str:
    code = ord(UNKNOWN) + 1 + number
    return chr(code if code < _SURROGATES.start else code + len(_SURROGATES))


class PhraseIndex(Generic[Payload]):
    """Phrases that compete with each other: the leftmost wins, then the longest."""

    def __init__(self, alphabet: Alphabet, entries: Iterable[tuple[str, Payload]]) -> None:
        payloads: dict[str, list[Payload]] = {}
        for phrase, payload in entries:
            if spelt := alphabet.spell(split_words(phrase)):
                known = payloads.setdefault(spelt, [])
                if payload not in known:
                    known.append(payload)
        self._payloads = list(payloads.values())
        self._automaton = AhoCorasick(
            list(payloads), MatchKind.LeftmostLongest, store_patterns=False, implementation=Implementation.ContiguousNFA
        )

    def find(self, spelt: str) -> list[tuple[int, int, list[Payload]]]:
        """The first token, the token after the last, and the payloads of each phrase found."""
        payloads = self._payloads
        return [(first, after, payloads[n]) for n, first, after in self._automaton.find_matches_as_indexes(spelt)]
