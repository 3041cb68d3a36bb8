"""The vocabulary's names as the coder reads them, for wordings that the linker misses or misreads."""

from functools import cached_property, lru_cache
from typing import Self

from konsilium.extraction.coder.lines import Wording, wording
from konsilium.extraction.coder.neighbours import Neighbours
from konsilium.vocabulary.concepts import Vocabulary

_NEAREST, _REMEMBERED = 6, 30_000


class Names:
    def __init__(self, concepts: dict[str, tuple[str, str]]) -> None:
        self.concepts = concepts
        """The key and the code of a concept, by the stems of each of its names."""
        self.nearest = lru_cache(_REMEMBERED)(self._nearest)

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Self:
        concepts: dict[str, tuple[str, str]] = {}
        for concept in vocabulary.values():
            for name in (*concept.ru, *concept.abbr):
                concepts.setdefault(" ".join(wording(name)), (concept.key, concept.code))
        return cls(concepts)

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours([tuple(name.split()) for name in self.concepts])

    def _nearest(self, words: Wording) -> list[tuple[str, str, float]]:
        """The key, code and similarity of the names spelt most alike."""
        nearest = self._neighbours.nearest(words)[:_NEAREST]
        return [(*self.concepts[" ".join(name)], similarity) for name, similarity in nearest]
