"""Concepts and the tree that they form."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from konsilium.language import Phrase
from konsilium.text.memo import Memo

AXES = {
    "course": ("acute", "chronic"),
    "type": ("type1", "type2", "type3"),
    "origin": ("primary", "secondary"),
    "onset": ("congenital", "acquired"),
    "behavior": ("benign", "malignant"),
    "cause": (
        "viral",
        "bacterial",
        "fungal",
        "allergic",
        "autoimmune",
        "alcoholic",
        "drug_induced",
        "traumatic",
        "toxic",
    ),
}
AXIS_OF = {qualifier: axis for axis, qualifiers in AXES.items() for qualifier in qualifiers}


class Concept(NamedTuple):
    key: str
    code: str
    parent: str | None = None
    variant: bool = False
    """The same diagnosis as its parent, kept apart for its own code."""
    usual: bool = False
    """What doctors commonly mean when they write only the parent, as ischaemic stroke is for «инсульт»."""
    finding: bool = False
    """A symptom, a sign or a risk factor."""
    heading: bool = False
    """Written before the diagnosis proper, as «ИБС» is in «ИБС: стенокардия»."""
    general: bool = False
    """A kind of lesion, such as a cyst, that is no diagnosis until its site is named."""
    official: bool = False
    """A title from the Ministry's export. It yields to a concept that fits the same words."""
    qualifiers: Sequence[str] = ()
    differs_by: Sequence[str] = ()
    sex: str | None = None
    ru: Sequence[str] = ()
    en: Sequence[str] = ()
    la: Sequence[str] = ()
    abbr: Sequence[str] = ()
    ambiguous: Sequence[str] = ()

    @classmethod
    def from_fields(cls, key: str, fields: dict[str, Any]) -> Self:
        """Chapter 18 holds findings, unless a table says otherwise."""
        return cls(key, **fields)._replace(finding=fields.get("finding", fields["code"].startswith("R")))

    @property
    def title(self) -> Phrase:
        return Phrase((*self.en, *self.ru, self.key)[0], (*self.ru, *self.en, self.key)[0])

    @property
    def names(self) -> tuple[str, ...]:
        """Those with no other meaning."""
        return (*self.ru, *self.en, *self.la, *self.abbr)


class Vocabulary(Mapping[str, Concept]):
    def __init__(self, concepts: Iterable[Concept]) -> None:
        self._concepts = {concept.key: concept for concept in concepts}
        self._ancestors = Memo(self._climb)

    def __getitem__(self, key: str) -> Concept:
        return self._concepts[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._concepts)

    def __len__(self) -> int:
        return len(self._concepts)

    def ancestors(self, key: str) -> tuple[str, ...]:
        """Nearest first."""
        return self._ancestors[key]

    def _climb(self, key: str) -> tuple[str, ...]:
        chain = [key]
        while (parent := self[chain[-1]].parent) in self._concepts and parent not in chain:
            chain.append(str(parent))
        return tuple(chain[1:])

    @cached_property
    def descendants(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {key: [] for key in self}
        for key in self:
            for ancestor in self._climb(key):
                found[ancestor].append(key)
        return found

    def identity(self, key: str) -> str:
        """The concept of which this one is a mere variant, or itself."""
        chain = (key, *self.ancestors(key))
        return next((link for link in chain if not self[link].variant), chain[-1])

    def unlikeliness(self, key: str) -> tuple[bool, bool, int]:
        """Orders the meanings of a diagnosis: a disease before a symptom, and a common one, with many names, first."""
        concept = self[key]
        return concept.official, concept.finding, -sum(len(self[kind].names) for kind in (key, *self.descendants[key]))

    @cached_property
    def _by_category(self) -> Mapping[str, Sequence[Concept]]:
        found: dict[str, list[Concept]] = {}
        for concept in self.values():
            found.setdefault(concept.code[:3], []).append(concept)
        return found

    def coded(self, code: str) -> list[Concept]:
        """What an ICD-10 code may stand for, likeliest first; failing the code itself, what its category does."""
        category = self._by_category.get(code[:3], ())
        titled = [concept for concept in category if concept.official and concept.code == code]
        category = [concept for concept in category if not concept.official] or category
        exact = [concept for concept in category if concept.code == code[:5]]
        exact = exact or [concept for concept in titled if concept.variant or len(code) > 3]
        general = [concept for concept in category if concept.code[3:] in ("", ".9")]
        return sorted(exact or general or category, key=lambda concept: self.unlikeliness(concept.key))
