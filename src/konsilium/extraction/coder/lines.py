"""A diagnosis line as the coder sees it: its words, its clauses and what the vocabulary finds in it."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from konsilium.text.folding import fold_word
from konsilium.text.memo import Memo
from konsilium.vocabulary.codes import cut_codes
from konsilium.vocabulary.linker import Linker
from konsilium.vocabulary.mentions import Mention
from konsilium.vocabulary.stems import stem

MAX_WORDS = 14
"""Of a wording that is learned, and of a clause."""

_WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f\u00ad]?)+|\d+")
_BREAK = re.compile(r"[,;:?()\n]")
_CLIPPED_LETTERS = 4
_stems = Memo[str, str](lambda word: stem(fold_word(word) or word))

Span = tuple[int, int]
"""The first word, and the one after the last."""
Wording = tuple[str, ...]


def wording(text: str) -> Wording:
    return tuple(map(_stems.__getitem__, _WORD.findall(text)))


class Line:
    def __init__(self, text: str, linker: Linker) -> None:
        self.text = text
        words = list(_WORD.finditer(text))
        self.starts, self.ends = [word.start() for word in words], [word.end() for word in words]
        self.stems = wording(text)
        self.mentions = {self.span(mention.start, mention.end): mention for mention in linker.read(text)}
        self.written_codes = {code.code for code in cut_codes(text, linker.vocabulary)[1]}
        self.clauses: list[Span] = []
        self.clause_of: list[Span] = []
        first = 0
        for after in range(1, len(words) + 1):
            if after == len(words) or after - first == MAX_WORDS or _parts(words[after - 1], words[after]):
                self.clauses.append((first, after))
                self.clause_of += [(first, after)] * (after - first)
                first = after
        self.mention_at: dict[int, Span] = {word: span for span in self.mentions for word in range(*span)}

    @property
    def bag(self) -> Wording:
        """Its stems with no order and no numbers."""
        return tuple(sorted({stem for stem in self.stems if not stem.isdigit()}))

    def span(self, start: int, end: int) -> Span:
        """The words that these characters touch."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def mentions_in(self, span: Span) -> list[Span]:
        """The mentions that overlap the span, the one with the most words in it first."""
        inside = [self.mention_at[word] for word in range(*span) if word in self.mention_at]
        return sorted(dict.fromkeys(inside), key=lambda found: -inside.count(found))


class Label(NamedTuple):
    code: str
    span: Span | None


class Example(NamedTuple):
    line: Line
    labels: list[Label]


def overlap(a: Span, b: Span) -> int:
    return max(0, min(a[1], b[1]) - max(a[0], b[0]))


def fit(a: Span, b: Span) -> float:
    """The share of their words that two spans have in common."""
    return overlap(a, b) / (max(a[1], b[1]) - min(a[0], b[0]))


def concept_keys(mention: Mention) -> tuple[str, ...]:
    """The concept, the same with all that is said of it, its code, and its category."""
    key = mention.concept.key
    described = " ".join([key + ":", *sorted(mention.qualifiers | mention.details)])
    return key, described, mention.code, mention.code[:3] + "*"


def _parts(before: re.Match[str], after: re.Match[str]) -> bool:
    gap = before.string[before.end() : after.start()]
    capital = after[0].istitle() and len(after[0]) > 2
    if "." in gap:
        return len(before[0]) > _CLIPPED_LETTERS or before[0].isupper() or (capital and not before[0].istitle())
    return bool(_BREAK.search(gap)) or (capital and before[0].islower() and gap.isspace())
