"""Finds concepts in running text. Parsing is slow, so it is kept for the few words that can make up a name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from konsilium.text.memo import Memo
from konsilium.vocabulary.concepts import Vocabulary
from konsilium.vocabulary.lexicon import Lexicon, Word, letter
from konsilium.vocabulary.mentions import Mention
from konsilium.vocabulary.names import NameIndex
from konsilium.vocabulary.parsing import parse
from konsilium.vocabulary.reading import qualifiers_of
from konsilium.vocabulary.search import search

# Each token is a word that some name is filed under (A), another word of names (w), a link word (-), or a break.
_RUN = re.compile(r"(?:w[-w]{0,14}+)?+A(?:[-Aw]{0,14}[Aw])?")
_NOTHING: frozenset[str] = frozenset()
# The parser reads a number or a letter as a type even where the word is not written.
_IMPLIED = frozenset(["type"])
_WIDEST_GAP = 6


class _Token(NamedTuple):
    terms: frozenset[str]
    names: Sequence[frozenset[str]]
    """The terms of each name that is filed under it."""
    joins: bool
    """It may make one word with the next token."""


class Scanner:
    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon, index: NameIndex) -> None:
        self._vocabulary, self._lexicon, self._index = vocabulary, lexicon, index
        self._kinds = Memo(self._kind)
        self._plain = Memo(self._plain_token)
        self._first_typed: dict[Word, str] = {}
        self._tokens = Memo(self._token)
        self._runs = Memo(self._link_run)
        self._linked = Memo(self._link)

    def __call__(self, tokens: Sequence[str]) -> list[Mention]:
        mentions = []
        plain = self._plain.__getitem__
        for run in _RUN.finditer("".join(map(self._kinds.__getitem__, tokens))):
            start, end = run.span()
            for offset, found in self._runs[tuple(map(plain, tokens[start:end]))]:
                first = start + offset
                mentions.append(tuple.__new__(Mention, (first + found[0], first + found[1], *found[2:])))
        return mentions

    def _kind(self, token: str) -> str:
        word = self._lexicon.words[token]
        if word.cue:
            return "-" if len(token) > 1 or (token.isalpha() and token.islower()) else "w" if token.isalpha() else " "
        if not self._index.anchors.isdisjoint(word.terms) or self._lexicon.opens_phrase(word):
            return "A"
        return "w" if word.known else " "

    def _plain_token(self, token: str) -> str:
        """One of the spellings that the parser reads alike, so that inflections share their place in the caches."""
        if len(token) < 4 or not token.isalpha() or token[-1] in "оo":
            return token
        return self._first_typed.setdefault(self._lexicon.words[token], token)

    def _token(self, token: str) -> _Token:
        word = self._lexicon.words[token]
        terms = word.terms | letter(word.stem).terms if len(token) == 1 else word.terms
        return _Token(terms, self._filed_under(terms), self._lexicon.opens_phrase(word) or token[-1] in "оo")

    def _filed_under(self, terms: frozenset[str]) -> Sequence[frozenset[str]]:
        return [name for term in terms for name in self._index.anchored[term]]

    def _link_run(self, tokens: tuple[str, ...]) -> list[tuple[int, Mention]]:
        own = list(map(self._tokens.__getitem__, tokens))
        words = list(map(self._lexicon.words.__getitem__, tokens))
        for at in range(len(tokens) - 1):
            if own[at][2]:
                word, after = self._lexicon.phrase(tokens, words, at)
                if after > at + 1:
                    own[at:after] = [_Token(word.terms, self._filed_under(word.terms), False)] * (after - at)
        written = _IMPLIED.union(*[token[0] for token in own])
        needed = _NOTHING.union(*[name for token in own for name in token[1] if name <= written])
        if not needed:
            return []
        used = [at for at, token in enumerate(own) if not needed.isdisjoint(token[0])]
        found: list[tuple[int, Mention]] = []
        first = used[0]
        for last, following in zip(used, [*used[1:], len(tokens) + _WIDEST_GAP], strict=True):
            if following - last > _WIDEST_GAP:
                start, end = first, last + 1
                if any(not token[0] for token in own[start:end]):
                    # Whether a name may cross a preposition depends on its neighbours.
                    start, end = max(0, start - 1), end + 1
                found += [(start, mention) for mention in self._linked[tokens[start:end]]]
                first = following
        return found

    def _link(self, tokens: tuple[str, ...]) -> list[Mention]:
        units = [unit for clause in parse(tokens, self._lexicon) for unit in clause.units]
        mentions = []
        for match in search(units, self._index, self._lexicon, thorough=False):
            concept = self._vocabulary[match.name.key]
            qualifiers = qualifiers_of(concept, match.units)
            mentions.append(Mention(match.units[0].start, match.units[-1].end, concept, concept.code, qualifiers))
        return mentions
