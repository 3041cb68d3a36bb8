"""How two concepts stand to each other in the vocabulary."""

from collections.abc import Iterable
from itertools import takewhile
from math import log

from konsilium.text.memo import Memo
from konsilium.vocabulary.concepts import AXES, Vocabulary
from konsilium.vocabulary.mentions import Mention

_COURSES = frozenset(AXES["course"])


class Relations:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.identity = Memo(vocabulary.identity)
        self.illness = Memo(self._illness)
        self.family = Memo(self._family)
        self.breadth = Memo(self._breadth)
        self._axes = Memo(self._decisive_axes)

    def _illness(self, key: str) -> str:
        """The identity apart from its course: acute and chronic cystitis are both cystitis."""
        concept = self._vocabulary[self.identity[key]]
        if concept.parent and concept.key in {f"{course}_{concept.parent}" for course in _COURSES}:
            return self.illness[concept.parent]
        return concept.key

    def _family(self, key: str) -> frozenset[str]:
        """Two concepts can be related only if these sets meet."""
        return frozenset((key, self._vocabulary[key].code[:3], *self._vocabulary.ancestors(key)))

    def _breadth(self, key: str) -> float:
        """Grows with the number of distinct diagnoses that the concept covers."""
        kinds = [kind for kind in self._vocabulary.descendants[key] if not self._vocabulary[kind].official]
        return log(len({self.illness[kind] for kind in (key, *kinds)}))

    def _decisive_axes(self, key: str) -> frozenset[str]:
        chain = (key, *self._vocabulary.ancestors(key))
        return frozenset(axis for link in chain for axis in self._vocabulary[link].differs_by)

    def is_above(self, broad: str, narrow: str) -> bool:
        return broad in self._vocabulary.ancestors(narrow)

    def is_usual(self, broad: str, narrow: str) -> bool:
        """Whether every step up to the broad concept is one that doctors take for granted."""
        chain = [self._vocabulary[key] for key in (narrow, *self._vocabulary.ancestors(narrow))]
        steps = takewhile(lambda concept: concept.key != broad, chain)
        return all(step.usual or self.illness[step.key] == self.illness[str(step.parent)] for step in steps)

    def any_same(self, key: str, others: Iterable[str]) -> bool:
        return any(self.illness[other] == self.illness[key] for other in others)

    def at_odds(self, a: Mention, b: Mention) -> bool:
        """Whether their qualifiers make them different diagnoses. An exacerbation is both acute and chronic."""
        axes = self._axes[a.concept.key] & self._axes[b.concept.key] | {"type", "behavior"}
        if self.identity[a.concept.key] != self.identity[b.concept.key] or (_states_course(a) and _states_course(b)):
            axes |= {"course"}
        if "exacerbation" in a.qualifiers | b.qualifiers:
            axes -= {"course"}
        sides = ((a.qualifiers.intersection(AXES[axis]), b.qualifiers.intersection(AXES[axis])) for axis in axes)
        return any(first and second and first.isdisjoint(second) for first, second in sides)


def _states_course(mention: Mention) -> bool:
    """Gout is chronic by nature, and its acute attack is still gout; «хронический конъюнктивит» says so in words."""
    concept = mention.concept
    return any(
        course not in concept.qualifiers or concept.key.startswith(course) for course in mention.qualifiers & _COURSES
    )
