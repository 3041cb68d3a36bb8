"""Drugs by name and by ATC code."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

from konsilium.extraction.rules import DrugRule

_LOCAL_GROUPS = {"topical": ("D", "M02", "C05"), "ophthalmic": ("S01",), "nasal": ("R01",), "inhaled": ("R03",)}
_SKIN_FORMS = ("ointment", "cream", "gel")
# Longer names are descriptions from the register, which nobody writes in a note.
_MOST_WORDS = 4
_ENDINGS = ("", "а", "у", "ом", "е", "ы", "ой", "ов", "ами")


class Name(NamedTuple):
    drug: DrugRule | None
    """None for a phrase that only masks a shorter one."""
    weak: bool = False
    generic: bool = False


class DrugDictionary:
    def __init__(self, drugs: Sequence[DrugRule]) -> None:
        self._drugs = drugs
        self._codes: dict[str, list[str]] = {}
        self._substances: dict[str, set[str]] = {}
        for drug in drugs:
            self._codes.setdefault(drug.substance, []).append(drug.atc)
            self._substances.setdefault(drug.atc, set()).add(drug.substance)

    def names(self) -> Iterator[tuple[str, Name]]:
        """The latest first, so that a user's entry wins over a built-in one."""
        for drug in reversed(self._drugs):
            yield from ((phrase, Name(drug)) for phrase in drug.names)
            yield from ((phrase, Name(drug, weak=True)) for phrase in drug.weak_names)
            substance = drug.substance
            parts = substance.split("+")
            if drug.names_only or substance in drug.weak_names or len(parts) + substance.count(" ") > _MOST_WORDS:
                continue
            yield substance, Name(drug, generic=True)
            if len(parts) == 2:
                yield f"{parts[1]}+{parts[0]}", Name(drug, generic=True)

    def code_as_given(self, drug: DrugRule, route: object, form: object) -> str:
        """A substance has another code when it is applied locally: ацикловир is J05AB01, and as a cream D06BB03."""
        groups = _LOCAL_GROUPS.get(str(route or ("topical" if form in _SKIN_FORMS else "")), ())
        return next((code for code in self._codes[drug.substance] if code.startswith(groups)), drug.atc)

    def substance(self, atc: str) -> str | None:
        """None when the code is unknown or several substances share it."""
        substances = self._substances.get(atc, ())
        return next(iter(substances)) if len(substances) == 1 else None


def is_misspelt(word: str, drug: DrugRule) -> bool:
    """Whether the word is one typo, past its first letter, from a form of one of the drug's names."""
    names = re.findall("[а-я]{5,}", " ".join([drug.substance, *drug.names, *drug.weak_names]))
    forms = (form for name in names for form in [name, *(name.rstrip("аы") + ending for ending in _ENDINGS)])
    return any(form[0] == word[0] and OSA.distance(word, form) <= 1 for form in forms)
