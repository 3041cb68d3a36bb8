"""The format of mapping files, and the feature that a column or a code stands for."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated

import rtoml
from pydantic import BeforeValidator, Field

from konsilium.descriptions import Description, read_description, validate_description
from konsilium.errors import InputError, suggest
from konsilium.extraction.feature import Kind, Subject, ValueType
from konsilium.extraction.measuring.quantity import Quantity
from konsilium.extraction.rules import DATA
from konsilium.extraction.structured.cells import cell_key
from konsilium.language import Phrase
from konsilium.text.folding import skeleton
from konsilium.text.lemmas import lemmas
from konsilium.text.memo import Memo
from konsilium.text.phrases import expand
from konsilium.text.tokens import split_words

_NAME_AND_UNIT = re.compile(r"(.+?) ?(?:, ?([^,]+|.*\d,\d.*)|\(([^()]+)\)|\[([^\[\]]+)\]| (%))")
_NEEDLESS_WORDS = frozenset(skeleton(lemma) for lemma in ["общий", "кровь", "сыворотка", "в", "уровень", "натощак"])


class Target(Description):
    feature: str
    unit: str | None = None
    """The unit of values that come without one."""
    values: dict[str, bool | float | str] = Field(default_factory=dict)
    """The supplier's codes of values."""
    subject: Subject = "patient"
    type: ValueType | None = None
    """Needed, with `kind`, only for a feature that the extractor does not know."""
    kind: Kind = "clinical"


_Target = Annotated[Target, BeforeValidator(lambda given: {"feature": given} if isinstance(given, str) else given)]


class MappingFile(Description):
    supplier: str | None = None
    """Without it the file holds for the records of every supplier."""
    fields: dict[str, _Target] = Field(default_factory=dict)
    codes: dict[str, dict[str, _Target]] = Field(default_factory=dict)
    """By code system."""


class Targets:
    """A supplier's own file comes first, then files for all suppliers, then the built-in names and codes."""

    def __init__(self, paths: Sequence[Path], quantities: Mapping[str, Quantity], others: Collection[str]) -> None:
        self._quantities = quantities
        self._others = others
        self._own = [(path.name, read_description(path, MappingFile)) for path in paths]
        for origin, file in self._own:
            for target in [*file.fields.values(), *(item for codes in file.codes.values() for item in codes.values())]:
                self._check(target, origin)
        self.of_field = Memo(self._of_field).__getitem__

    def _check(self, target: Target, origin: str) -> None:
        known = {*self._quantities, *self._others, *self.declared}
        if target.type is None and target.feature not in known:
            unknown = Phrase(
                "{}: «{}» is not a known feature. {} For a new one, give its `type`.",
                "{}: признак «{}» неизвестен. {} Для нового признака укажите `type`.",
            )
            raise InputError(unknown.format(origin, target.feature, suggest(target.feature, sorted(known))))
        quantity = self._quantities.get(target.feature)
        if quantity and target.unit and target.unit not in quantity.factors:
            unfit = Phrase("{}: {}: no conversion from «{}». {}", "{}: {}: нет пересчёта из «{}». {}")
            units = filter(None, quantity.factors)
            raise InputError(unfit.format(origin, target.feature, target.unit, suggest(target.unit, units)))

    @cached_property
    def _builtin(self) -> MappingFile:
        return validate_description(rtoml.load(DATA / "mapping.toml"), MappingFile, "mapping.toml")

    @cached_property
    def declared(self) -> dict[str, Target]:
        """The features that only the built-in mapping gives a type."""
        return {target.feature: target for target in self._builtin.fields.values() if target.type}

    @cached_property
    def _tables(self) -> dict[tuple[str, str | None, str], Target]:
        """By supplier, code system (None for columns) and key."""
        tables: dict[tuple[str, str | None, str], Target] = {}
        tables |= {("", None, cell_key(name)): Target(feature=name) for name in self._others}
        for name, quantity in self._quantities.items():
            # Under any other name, a test that comes in several units must say which.
            unit = quantity.rule.unit if quantity.rule.unit_required else None
            tables["", None, cell_key(name)] = Target(feature=name, unit=unit)
            tables["", "loinc", quantity.rule.code or name] = Target(feature=name)
        for file in [self._builtin, *(file for _, file in self._own)]:
            supplier = (file.supplier or "").casefold()
            tables |= {(supplier, None, cell_key(name)): target for name, target in file.fields.items()}
            for system, codes in file.codes.items():
                tables |= {(supplier, system, code): target for code, target in codes.items()}
        return tables

    def of_code(self, supplier: str | None, system: str | None, code: str) -> Target | None:
        return self._tables.get(((supplier or "").casefold(), system, code)) or self._tables.get(("", system, code))

    def _of_field(self, field: tuple[str | None, str]) -> tuple[list[Target], str | None]:
        """What a supplier's column may be, and the unit in its name, as in «Гемоглобин, г/л»."""
        supplier, column = field
        if targets := self._named(supplier, column):
            return targets, None
        parts = _NAME_AND_UNIT.fullmatch(column.strip()[:200])
        return (self._named(supplier, parts[1]), parts[parts.lastindex or 0]) if parts else ([], None)

    def _named(self, supplier: str | None, name: str) -> list[Target]:
        target = self.of_code(supplier, None, cell_key(name))
        return [target] if target else self._by_wording.get(_wording_key(name), [])

    @cached_property
    def _by_wording(self) -> dict[tuple[str, ...], list[Target]]:
        """The names that the rules know. A column says nothing of a specimen, so it is taken for blood."""
        names: dict[tuple[str, ...], list[Target]] = {}
        for name, quantity in self._quantities.items():
            rule, target = quantity.rule, Target(feature=name)
            if rule.specimen in (None, "blood") or not rule.specimen_required:
                for key in {_wording_key(wording) for phrase in rule.names for wording in expand(phrase.lstrip("=^"))}:
                    names.setdefault(key, []).append(target)
        names.pop((), None)
        return names


def _wording_key(name: str) -> tuple[str, ...]:
    words = [skeleton(lemmas(word)[0]) for word in split_words(name) if word.isalnum() or word == "/"]
    # A lone letter after a name is part of it: «Апо В».
    return tuple(
        word
        for number, word in enumerate(words, 1)
        if word not in _NEEDLESS_WORDS or (len(word) == 1 and number == len(words))
    )
