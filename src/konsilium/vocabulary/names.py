"""The index of names. A name is a set of terms, filed under the rarest of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from konsilium.text.memo import Memo
from konsilium.text.tokens import split_words
from konsilium.vocabulary.concepts import Concept
from konsilium.vocabulary.lexicon import DISEASE, NOTHING, Lexicon
from konsilium.vocabulary.parsing import parse, release


class Name(NamedTuple):
    key: str
    terms: frozenset[str]
    negated: frozenset[str]
    """The terms that follow «без»."""
    wording: str
    """Its stems in order, to choose between names whose words are synonyms."""
    spans_clauses: bool
    ambiguous: bool

    @classmethod
    def parse(cls, text: str, key: str, lexicon: Lexicon, ambiguous: bool = False) -> Self:
        clauses = [clause for clause in parse(split_words(text), lexicon) if clause.units]
        units = [unit for clause in clauses for unit in clause.units]
        release(clauses)
        terms = NOTHING.union(*[unit.readings[0] for unit in units])
        negated = NOTHING.union(*[unit.readings[0] for unit in units if unit.clause.negated])
        return cls(key, terms, negated, " ".join([unit.word.stem for unit in units]), len(clauses) > 1, ambiguous)

    def to_line(self) -> str:
        flags = "s" * self.spans_clauses + "a" * self.ambiguous
        return "\t".join((self.key, " ".join(self.terms), " ".join(self.negated), self.wording, flags))

    @classmethod
    def from_line(cls, line: str) -> Self:
        key, terms, negated, wording, flags = line.split("\t")
        denied = frozenset(negated.split()) if negated else NOTHING
        return tuple.__new__(cls, (key, frozenset(terms.split()), denied, wording, "s" in flags, "a" in flags))


class PackedNames(NamedTuple):
    """The index as plain data. A run unpacks only the few names that its text calls for."""

    lines: Sequence[str]
    by_anchor: Mapping[str, Sequence[int]]
    by_concept: Mapping[str, Sequence[int]]
    by_term: Mapping[str, Sequence[int]]

    @classmethod
    def of(cls, concepts: Iterable[Concept], lexicon: Lexicon) -> Self:
        names: list[Name] = []
        taken: set[frozenset[str]] = set()
        for concept in sorted(concepts, key=lambda concept: (concept.official, -len(concept.code) * concept.official)):
            own = [name for name in dict.fromkeys(names_of(concept, lexicon)) if name.terms]
            names += [name for name in own if not (concept.official and name.terms in taken)]
            taken.update(name.terms for name in own)
        by_term: dict[str, list[int]] = {}
        for number, name in enumerate(names):
            for term in name.terms:
                by_term.setdefault(term, []).append(number)
        rarity = {term: (term == DISEASE, term in lexicon.neutral, len(uses), term) for term, uses in by_term.items()}
        by_anchor: dict[str, list[int]] = {}
        by_concept: dict[str, list[int]] = {}
        for number, name in enumerate(names):
            by_anchor.setdefault(min(name.terms, key=rarity.__getitem__), []).append(number)
            by_concept.setdefault(name.key, []).append(number)
        return cls([name.to_line() for name in names], by_anchor, by_concept, by_term)


def names_of(concept: Concept, lexicon: Lexicon) -> Iterator[Name]:
    for text in concept.names:
        yield Name.parse(text, concept.key, lexicon)
    for text in concept.ambiguous:
        yield Name.parse(text, concept.key, lexicon, ambiguous=True)


class NameIndex:
    def __init__(self, packed: PackedNames) -> None:
        self.anchors = packed.by_anchor.keys()
        self.containing: Memo[str, list[Name]] = Memo(lambda term: self._unpack(packed.by_term.get(term, ())))
        self.anchored = Memo(self._group)
        """The numbers of the names filed under a term, by their terms; `numbered` unpacks those that a text has."""
        self.numbered: Memo[tuple[int, ...], list[Name]] = Memo(self._unpack)
        self.of_concept: Memo[str, list[Name]] = Memo(lambda key: self._unpack(packed.by_concept.get(key, ())))
        self._names: Memo[int, Name] = Memo(lambda number: Name.from_line(packed.lines[number]))
        self._packed = packed

    def _group(self, term: str) -> dict[frozenset[str], tuple[int, ...]]:
        groups: dict[frozenset[str], tuple[int, ...]] = {}
        for number in self._packed.by_anchor.get(term, ()):
            terms = frozenset(self._packed.lines[number].split("\t", 2)[1].split())
            groups[terms] = (*groups.get(terms, ()), number)
        return groups

    def frequency(self, term: str) -> int:
        return len(self._packed.by_term.get(term, ()))

    def _unpack(self, numbers: Sequence[int]) -> list[Name]:
        return list(map(self._names.__getitem__, numbers))
