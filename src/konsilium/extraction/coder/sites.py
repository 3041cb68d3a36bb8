"""The places in a line that may name a diagnosis, and what the labelled lines say of each."""

from typing import NamedTuple

from konsilium.extraction.coder.lines import Line, Span, Wording, concept_keys
from konsilium.extraction.coder.memory import NEVER, Memory, Tally
from konsilium.text.memo import Memo
from konsilium.vocabulary.mentions import Mention

_REMEMBERED_VOTES = 20_000


class Vote(NamedTuple):
    """Of the labelled wordings that are spelt most alike."""

    tally: Tally
    closest: dict[str, float]
    """The best similarity by code and, under its three characters and a star, by category."""
    best: float


class Tallies(NamedTuple):
    labelled: Tally
    occurring: Tally
    concept: Tally
    described: Tally
    vocabulary_code: Tally
    alike: Tally
    clause_alike: Tally
    company: Tally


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
    """For its own words and for its clause."""


class SiteFinder:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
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
        return [self._site(line, span, longest) for span in sorted(spans) if span[0] < span[1]]

    def _site(self, line: Line, span: Span, longest: list[int]) -> Site:
        memory, (first, after) = self._memory, span
        words = line.stems[first:after]
        clause = line.clause_of[first][0], line.clause_of[after - 1][1]
        inside = line.mentions_in(span)
        mention = line.mentions[inside[0]] if inside else None
        concept, described, coded = (
            memory.concepts.get(key, NEVER) for key in (concept_keys(mention) if mention else [""] * 3)
        )
        votes = self._votes[words], self._votes[line.stems[slice(*clause)]]
        tallies = Tallies(
            memory.labelled.get(words, NEVER),
            memory.occurring.get(words, NEVER),
            concept,
            described,
            coded,
            votes[0].tally,
            votes[1].tally,
            self._in_company(line, inside[0]) if inside else NEVER,
        )
        return Site(span, clause, inside, mention, len(words) / max(len(words), *longest[first:after]), tallies, votes)

    def _vote(self, words: Wording) -> Vote:
        tally, closest = Tally(), dict[str, float]()
        nearest = self._memory.neighbours.nearest(words)
        for neighbour, similarity in nearest:
            labelled = self._memory.labelled[neighbour]
            tally.merge(labelled, 4 * similarity**6 / labelled.seen**0.5)
            for code in labelled.codes:
                closest.setdefault(code, similarity)
                closest.setdefault(code[:3] + "*", similarity)
        return Vote(tally, closest, nearest[0][1] if nearest else 0)

    def _in_company(self, line: Line, mention: Span) -> Tally:
        pooled = Tally()
        for tally in filter(None, map(self._memory.company.get, line.company(mention))):
            pooled.merge(tally, 1 / (tally.seen + 3))
        return pooled
