"""A user's vocabulary file: new concepts, and further names for the bundled ones."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, RootModel

from konsilium.descriptions import Description, read_description
from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.text.folding import fold_text
from konsilium.vocabulary.concepts import AXES, AXIS_OF, Concept

NAME_FIELDS = ("ru", "en", "la", "abbr", "ambiguous")


def _qualifier(value: str) -> str:
    if value not in AXIS_OF:
        raise ValueError(f"no qualifier «{value}». {suggest(value, AXIS_OF)}")
    return value


def _axis(value: str) -> str:
    if value not in AXES:
        raise ValueError(f"no axis «{value}». {suggest(value, AXES)}")
    return value


Names = list[Annotated[str, Field(min_length=2, max_length=300)]]


class Entry(Description):
    code: Annotated[str, Field(pattern=r"^[A-Z][0-9]{2}(\.[0-9]{1,2})?$")] | None = None
    parent: str | None = None
    variant: bool = False
    usual: bool = False
    finding: bool = False
    heading: bool = False
    general: bool = False
    qualifiers: list[Annotated[str, AfterValidator(_qualifier)]] = Field(default_factory=list)
    differs_by: list[Annotated[str, AfterValidator(_axis)]] = Field(default_factory=list)
    sex: Literal["female", "male"] | None = None
    ru: Names = Field(default_factory=list)
    en: Names = Field(default_factory=list)
    la: Names = Field(default_factory=list)
    abbr: Names = Field(default_factory=list)
    ambiguous: Names = Field(default_factory=list)


class VocabularyFile(RootModel[dict[Annotated[str, Field(pattern=r"^\w+$")], Entry]]):
    pass


def add_file(concepts: dict[str, Concept], path: Path) -> None:
    entries = read_description(path, VocabularyFile).root
    _release_names(concepts, entries)
    for key, entry in entries.items():
        fields: dict[str, Any] = entry.model_dump(exclude_unset=True)
        if known := concepts.get(key):
            fields |= {field: [*getattr(known, field), *fields[field]] for field in NAME_FIELDS if field in fields}
            concepts[key] = known._replace(**fields)
        elif entry.code and (entry.ru or entry.en):
            concepts[key] = Concept.from_fields(key, fields)
        else:
            fault = Phrase(
                "{}: «{}» is a new concept, so it needs a code and a name in ru or en. To extend a known one: {}",
                "{}: «{}» — новое понятие, ему нужны code и название в ru или en. Чтобы дополнить известное: {}",
            )
            raise InputError(fault.format(path, key, suggest(key, concepts)))
    for key in entries:
        _check_parents(concepts, key, path)


def _release_names(concepts: dict[str, Concept], entries: dict[str, Entry]) -> None:
    """A name that the user gives to a concept no longer means any other."""
    claimed = {fold_text(name): key for key, e in entries.items() for name in (*e.ru, *e.en, *e.la, *e.abbr)}
    for key, concept in concepts.items():
        if any(claimed.get(fold_text(name), key) != key for name in (*concept.names, *concept.ambiguous)):
            kept = {f: [n for n in getattr(concept, f) if claimed.get(fold_text(n), key) == key] for f in NAME_FIELDS}
            concepts[key] = concept._replace(**kept)  # type: ignore[arg-type]


def _check_parents(concepts: dict[str, Concept], key: str, path: Path) -> None:
    chain = [key]
    while parent := concepts[chain[-1]].parent:
        if parent not in concepts:
            fault = Phrase("{}: «{}» has an unknown parent «{}». {}", "{}: у «{}» неизвестный родитель «{}». {}")
            raise InputError(fault.format(path, chain[-1], parent, suggest(parent, concepts)))
        if parent in chain:
            fault = Phrase("{}: the parents form a circle: {}.", "{}: родители образуют круг: {}.")
            raise InputError(fault.format(path, " → ".join([*chain, parent])))
        chain.append(parent)
    if concepts[key].variant and len(chain) == 1:
        fault = Phrase("{}: «{}» is a variant, so it needs a parent.", "{}: «{}» — вариант, укажите ему parent.")
        raise InputError(fault.format(path, key))
