"""The places in a line that may name a diagnosis, and what the labelled lines say of each."""

from typing import NamedTuple, Self

from konsilium.extraction.coder.lines import Line, Span, Wording, concept_keys
from konsilium.extraction.coder.memory import NEVER, Memory, Tally
from konsilium.extraction.coder.names import Names
from konsilium.text.memo import Memo
from konsilium.vocabulary.mentions import Mention

_REMEMBERED_VOTES = 20_000


class Vote(NamedTuple):
    """Of the labelled wordings, or of the vocabulary's names, that are spelt most alike."""

    tally: Tally
    closest: dict[str, float]
    """The best similarity by code and, under its three characters and a star, by category."""
    best: float

    @classmethod
    def of(cls, nearest: list[tuple[Tally, float]]) -> Self:
        pooled, closest = Tally(), dict[str, float]()
        for tally, similarity in nearest:
            pooled.merge(tally, 4 * similarity**6 / tally.seen**0.5)
            for code in tally.codes:
                closest.setdefault(code, similarity)
                closest.setdefault(code[:3] + "*", similarity)
        return cls(pooled, closest, nearest[0][1] if nearest else 0)


class Tallies(NamedTuple):
    labelled: Tally
    occurring: Tally
    alike: Tally
    names_alike: Tally
    concept: Tally
    described: Tally
    vocabulary_code: Tally
    vocabulary_category: Tally
    lines_alike: Tally


class Site(NamedTuple):
    span: Span
    clause: Span
    inside: list[Span]
    """The mentions that it overlaps, the chief one first."""
    mention: Mention | None
    cover: float
    """Its length against the longest mention or labelled wording that shares a word with it."""
    tallies: Tallies
    votes: tuple[Vote, Vote]
    """Of the labelled wordings, and of the vocabulary's names."""


class SiteFinder:
    def __init__(self, memory: Memory, names: Names) -> None:
        self._memory, self._names = memory, names
        self._votes = Memo(self._vote)

    def __call__(self, line: Line) -> list[Site]:
        """The vocabulary's mentions, the labelled wordings, and the clauses that hold one mention at most."""
        if len(self._votes) > _REMEMBERED_VOTES:
            self._votes.clear()
        named = {*self._memory.find(line.stems), *line.mentions}
        longest = [0] * len(line.stems)
        for first, after in named:
            for word in range(first, after):
                longest[word] = max(longest[word], after - first)
        spans = named | {clause for clause in line.clauses if len(line.mentions_in(clause)) < 2}
        lines_alike = self._lines_alike(line)
        return [self._site(line, span, longest, lines_alike) for span in sorted(spans) if span[0] < span[1]]

    def _site(self, line: Line, span: Span, longest: list[int], lines_alike: Tally) -> Site:
        memory, (first, after) = self._memory, span
        words = line.stems[first:after]
        clause = line.clause_of[first][0], line.clause_of[after - 1][1]
        inside = line.mentions_in(span)
        mention = line.mentions[inside[0]] if inside else None
        by_concept = (memory.concepts.get(key, NEVER) for key in concept_keys(mention)) if mention else [NEVER] * 4
        votes = self._votes[words], self._name_vote(words)
        as_written = memory.labelled.get(words, NEVER), memory.occurring.get(words, NEVER)
        tallies = Tallies._make([*as_written, *(vote.tally for vote in votes), *by_concept, lines_alike])
        return Site(span, clause, inside, mention, len(words) / max(len(words), *longest[first:after]), tallies, votes)

    def _vote(self, words: Wording) -> Vote:
        nearest = self._memory.neighbours.nearest(words)
        return Vote.of([(self._memory.labelled[neighbour], similarity) for neighbour, similarity in nearest])

    def _name_vote(self, words: Wording) -> Vote:
        """A name speaks for its concept's labels, and its own code counts as one more."""
        voters = []
        for key, code, similarity in self._names.nearest(words):
            tally = Tally(1, {code: 1})
            tally.merge(self._memory.concepts.get(key, NEVER), 1)
            voters.append((tally, similarity))
        return Vote.of(voters)

    def _lines_alike(self, line: Line) -> Tally:
        pooled = Tally()
        for bag, similarity in self._memory.line_neighbours.nearest(line.bag):
            tally = self._memory.lines[bag]
            pooled.merge(tally, 10 * similarity**3 / tally.seen**0.5)
        return pooled
