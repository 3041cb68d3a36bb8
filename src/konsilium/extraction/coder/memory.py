"""What the labelled lines say: how often each wording, concept and word got each code."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from konsilium.extraction.coder.lines import MAX_WORDS, Example, Span, Wording, concept_keys
from konsilium.extraction.coder.neighbours import Neighbours

_LIKELIEST, _LEAST_SHARE = 4, 0.06
_KEPT_LINES = 20_000


@dataclass
class Tally:
    """How often something was seen, and how often it got each code. Read it only once the counting is over."""

    seen: float = 0
    codes: dict[str, float] = field(default_factory=dict)

    def add(self, codes: Iterable[str]) -> None:
        self.seen += 1
        for code in codes:
            self.codes[code] = self.codes.get(code, 0) + 1

    def merge(self, other: Self, weight: float) -> None:
        self.seen += weight * other.seen
        for code, count in other.codes.items():
            self.codes[code] = self.codes.get(code, 0) + weight * count

    def share(self, code: str) -> float:
        return self.codes.get(code, 0) / (self.seen or 1)

    @cached_property
    def likeliest(self) -> list[str]:
        codes = sorted(self.codes, key=lambda code: (-self.codes[code], code))[:_LIKELIEST]
        return [code for code in codes if self.share(code) >= _LEAST_SHARE]

    @cached_property
    def categories(self) -> dict[str, float]:
        totals: dict[str, float] = {}
        for code, count in self.codes.items():
            totals[code[:3]] = totals.get(code[:3], 0) + count
        return totals


NEVER = Tally()


@dataclass(frozen=True)
class Memory:
    labelled: dict[Wording, Tally]
    """Wordings, where they were marked as a diagnosis."""
    occurring: dict[Wording, Tally]
    """The same wordings wherever they stand, with the codes of the labels over them."""
    concepts: dict[str, Tally]
    words: dict[str, Tally]
    lines: dict[Wording, Tally]
    """Whole lines, as bags of stems."""

    @classmethod
    def learn(cls, examples: Sequence[Example]) -> Self:
        memory = cls(*(defaultdict(Tally) for _ in fields(cls)))
        for line, labels in examples:
            for code, span in labels:
                if span and span[1] - span[0] <= MAX_WORDS:
                    memory.labelled[line.stems[slice(*span)]].add([code])
        for line, labels in examples:
            over: list[list[str]] = [[] for _ in line.stems]
            for code, span in labels:
                for word in range(*span or (0, 0)):
                    over[word].append(code)
            for first, after in memory.find(line.stems):
                memory.occurring[line.stems[first:after]].add(_codes(over[first:after]))
            for span, mention in line.mentions.items():
                if mention.assertion != "absent":
                    codes = _codes(over[slice(*span)])
                    for key in concept_keys(mention):
                        memory.concepts[key].add(codes)
            for first, after in line.clauses:
                codes = _codes(over[first:after])
                for stem in dict.fromkeys(line.stems[first:after]):
                    memory.words[stem].add(codes)
        for line, labels in examples[:_KEPT_LINES]:
            memory.lines[line.bag].add(dict.fromkeys(label.code for label in labels))
        return memory

    def to_json(self) -> dict[str, Any]:
        def listed(tallies: dict[Any, Tally]) -> dict[str, object]:
            rows = {key if isinstance(key, str) else " ".join(key): [t.seen, t.codes] for key, t in tallies.items()}
            return dict(sorted(rows.items()))

        return {part.name: listed(getattr(self, part.name)) for part in fields(self)}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Self:
        labelled, occurring, concepts, words, lines = (
            {key: Tally(*row) for key, row in content[part.name].items()} for part in fields(cls)
        )
        return cls(_by_wording(labelled), _by_wording(occurring), concepts, words, _by_wording(lines))

    def find(self, stems: Wording) -> Iterator[Span]:
        """Every place where a labelled wording stands."""
        for first in range(len(stems)):
            for after in range(first + 1, len(stems) + 1):
                words = stems[first:after]
                if words not in self._beginnings:
                    break
                if words in self.labelled:
                    yield first, after

    @cached_property
    def _beginnings(self) -> set[Wording]:
        return {words[:after] for words in self.labelled for after in range(1, len(words) + 1)}

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(sorted(self.labelled))

    @cached_property
    def line_neighbours(self) -> Neighbours:
        return Neighbours(sorted(self.lines))

    @cached_property
    def overall(self) -> Tally:
        counts: Counter[str] = Counter()
        for tally in self.labelled.values():
            counts.update(tally.codes)
        return Tally(counts.total(), dict(sorted(counts.items())))

    @cached_property
    def usual_code(self) -> dict[str, str]:
        """The commonest code of each category."""
        return {code[:3]: code for code in sorted(self.overall.codes, key=self.overall.codes.__getitem__)}


def _codes(by_word: list[list[str]]) -> Iterable[str]:
    return dict.fromkeys(code for codes in by_word for code in codes)


def _by_wording(tallies: dict[str, Tally]) -> dict[Wording, Tally]:
    return {tuple(key.split()): tally for key, tally in tallies.items()}
