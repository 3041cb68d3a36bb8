"""Finds concepts in running text. Parsing is slow, so it is kept for the few words that can make up a name.

The text is spelt with one character for each token. Tokens that the parser reads alike share a character, so a
stretch of that string is a short key under which its concepts are remembered.
"""

import re
from collections.abc import Sequence
from itertools import chain, count, pairwise
from typing import NamedTuple

from konsilium.text.memo import Memo
from konsilium.vocabulary.concepts import Vocabulary
from konsilium.vocabulary.lexicon import NOTHING, Lexicon, Word, letter
from konsilium.vocabulary.mentions import Mention
from konsilium.vocabulary.names import NameIndex
from konsilium.vocabulary.parsing import parse, release
from konsilium.vocabulary.reading import qualifiers_of
from konsilium.vocabulary.search import search

# Ranges of characters: link words, other words of names, and words that some name is filed under.
_LINKS, _WORDS, _ANCHORS, _END = 0x10000, 0x20000, 0x80000, 0x10FFFF
_BREAK = " "
_RUN = re.compile(
    f"(?:[{_WORDS:c}-{_ANCHORS - 1:c}][{_LINKS:c}-{_ANCHORS - 1:c}]{{0,14}}+)?+[{_ANCHORS:c}-{_END:c}]"
    f"(?:[{_LINKS:c}-{_END:c}]{{0,14}}[{_WORDS:c}-{_END:c}])?"
)
# The parser reads a number or a letter as a type even where the word is not written.
_IMPLIED = frozenset(["type"])
_WIDEST_GAP = 6
_NUMBER_OF_NO_NAME = "987654"


class _Token(NamedTuple):
    terms: frozenset[str]
    names: Sequence[frozenset[str]]
    """The terms of each name that is filed under it."""
    joins: bool
    """It may make one word with the next token."""
    typed: str
    word: Word


class Scanner:
    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon, index: NameIndex) -> None:
        self._vocabulary, self._lexicon, self._index = vocabulary, lexicon, index
        self._unused = {first: count(first) for first in (_LINKS, _WORDS, _ANCHORS)}
        self._symbols: dict[Word | str, str] = {}
        self._tokens: dict[str, _Token] = {}
        self._filed_under = Memo(self._names_under)
        self._runs = Memo(self._link_run)
        self._linked = Memo(self._link)

    def symbol(self, token: str) -> str:
        """The character for a token. This is slow, so a caller with much text remembers it."""
        word = self._lexicon.words[token]
        is_mark = word.cue and len(token) == 1 and not token.isalpha()
        if is_mark or not (word.known or self._lexicon.opens_phrase(word)):
            return _BREAK
        if token[0].isdigit() and not self._index.frequency(token):
            token, word = _NUMBER_OF_NO_NAME, self._lexicon.words[_NUMBER_OF_NO_NAME]
        key = token if len(token) < 4 else token.lower() if token[-1] in "оo" and not token.isupper() else word
        if (symbol := self._symbols.get(key)) is None:
            terms = word.terms | letter(word.stem).terms if len(token) == 1 else word.terms
            opens = self._lexicon.opens_phrase(word)
            if word.cue:
                kind = _LINKS if len(token) > 1 or token.islower() else _WORDS
            else:
                kind = _ANCHORS if opens or not self._index.anchors.isdisjoint(word.terms) else _WORDS
            symbol = chr(next(self._unused[kind]))
            self._tokens[symbol] = _Token(terms, self._filed_under[terms], opens or token[-1] in "оo", token, word)
            self._symbols[key] = symbol
        return symbol

    def find(self, spelt: str) -> list[Mention]:
        """The mentions in a string of symbols, with offsets into it."""
        mentions = []
        for run in _RUN.finditer(spelt):
            for offset, linked in self._runs[run[0]]:
                first = run.start() + offset
                for found in linked:
                    mentions.append(tuple.__new__(Mention, (first + found[0], first + found[1], *found[2:])))
        return mentions

    def _names_under(self, terms: frozenset[str]) -> Sequence[frozenset[str]]:
        return [name for term in terms if term in self._index.anchors for name in self._index.anchored[term]]

    def _link_run(self, run: str) -> Sequence[tuple[int, list[Mention]]]:
        own = list(map(self._tokens.__getitem__, run))
        terms, names, joins, typed, words = zip(*own)  # noqa: B905 - `strict` would double the cost
        if True in joins[:-1]:
            terms, names = self._joined(own, typed, words)
        written = _IMPLIED.union(*terms)
        if not (needed := NOTHING.union(*filter(written.issuperset, chain.from_iterable(names)))):
            return ()
        used = [at for at, own_terms in enumerate(terms) if not needed.isdisjoint(own_terms)]
        found: list[tuple[int, list[Mention]]] = []
        first = used[0]
        for last, following in pairwise([*used, len(run) + _WIDEST_GAP]):
            if following - last > _WIDEST_GAP:
                start, end = first, last + 1
                if not all(terms[start:end]):
                    # Whether a name may cross a preposition depends on its neighbours.
                    start, end = max(0, start - 1), end + 1
                found.append((start, self._linked[run[start:end]]))
                first = following
        return found

    def _joined(
        self, own: Sequence[_Token], typed: Sequence[str], words: Sequence[Word]
    ) -> tuple[tuple[frozenset[str], ...], tuple[Sequence[frozenset[str]], ...]]:
        """The terms and names of each token, where the parts of a phrase take those of the whole."""
        terms, names = [token.terms for token in own], [token.names for token in own]
        after = 0
        for at, token in enumerate(own[:-1]):
            if token.joins and at >= after:
                word, after = self._lexicon.phrase(typed, words, at)
                for place in range(at, after) if after > at + 1 else ():
                    terms[place], names[place] = word.terms, self._filed_under[word.terms]
        return tuple(terms), tuple(names)

    def _link(self, spelt: str) -> list[Mention]:
        tokens = [self._tokens[symbol].typed for symbol in spelt]
        clauses = parse(tokens, self._lexicon)
        units = [unit for clause in clauses for unit in clause.units]
        mentions = []
        for match in search(units, self._index, self._lexicon, thorough=False):
            concept = self._vocabulary[match.name.key]
            qualifiers = qualifiers_of(concept, match.units)
            mentions.append(Mention(match.units[0].start, match.units[-1].end, concept, concept.code, qualifiers))
        release(clauses)
        return mentions
