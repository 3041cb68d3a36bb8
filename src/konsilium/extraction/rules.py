"""The format of rule files. The built-in rules in `data/` and a user's own are read alike."""
# ruff: noqa: RUF012 - pydantic copies each default

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

import rtoml
from pydantic import Field, StringConstraints, model_validator

from konsilium.descriptions import Description, read_description, validate_description
from konsilium.extraction.feature import Kind

DATA = Path(__file__).with_name("data")

Key = TypeVar("Key")
Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Wordings = tuple[Wording, ...]
Examples = dict[str, float | str | list[float | str]]
Factor = Annotated[float, Field(gt=0, allow_inf_nan=False)]
DrugOutcome = Literal[
    "taken",
    "was_taken",
    "treatment",
    "prescribed",
    "not_taken",
    "withdrawn",
    "allergy",
    "no_allergy",
    "adverse_reaction",
    "effective",
    "partly_effective",
    "ineffective",
    "not_a_drug",
]
ATC_CODE = r"^[A-Z](\d\d([A-Z]([A-Z](\d\d)?)?)?)?$"


class FindingRule(Description):
    """A feature that is named by a phrase: present or absent, or else one of several `values`."""

    kind: Kind = "clinical"
    code: str | None = None
    phrases: Wordings = ()
    denials: Wordings = ()
    """Phrases that say in themselves that it is absent."""
    unless: Wordings = ()
    """Longer phrases that hold one of `phrases` and mean something else."""
    phrases_in: dict[str, Wordings] = {}
    """Phrases that count only in a section; `none` is text outside any section."""
    values: dict[str, Wordings] = {}
    sections: tuple[str, ...] = ()
    names_relative: bool = False
    """Its `values` name a relative, yet the feature is the patient's own, as a family history is."""
    head: str | None = None
    sites: Wordings = ()
    broad_sites: Wordings = ()
    """Sites that count only when the words just before them name no other: «позвоночник» after «шейный отдел»."""
    examples: Examples = {}

    @model_validator(mode="after")
    def _can_be_found(self) -> Self:
        if not (self.phrases or self.values or self.sites or self.phrases_in):
            raise ValueError("give `phrases`, `values` or `sites`")
        if bool(self.sites) != bool(self.head):
            raise ValueError("`head` and `sites` go together")
        return self


class HeadRule(Description):
    """A word such as «боль», which becomes a finding with a site."""

    phrases: Wordings
    stops: Wordings = ()
    """Words after which a site no longer belongs to the head."""
    asides: Wordings = ()
    """After these a site needs a preposition of place: «при движении в шее», but not «при повороте головы»."""


class MeasurementRule(Description):
    """A feature that is a name followed by a number."""

    kind: Kind = "laboratory"
    code: str | None = None
    unit: str
    plausible: tuple[float, float]
    names: Wordings = ()
    weak_names: Wordings = ()
    """Names with other meanings: they count only right before a plausible value."""
    names_in: dict[str, Wordings] = {}
    """Weak names that count only in a section."""
    unless: Wordings = ()
    units: dict[str, Factor | tuple[Factor, ...]] = {}
    """Factors from other units, the empty one included. Of several factors, the first with a plausible result wins."""
    offsets: dict[str, float] = {}
    unit_required: bool = False
    unitless: tuple[float, float] | None = None
    """With `unit_required`: the values that can be in no other unit, and so need none."""
    specimen: str | None = None
    specimen_required: bool = False
    """Leave the name out under the heading of another specimen."""
    sections: tuple[str, ...] = ()
    loose: bool = False
    """Other words may stand between the name and the value, and more values may follow."""
    second: str | None = None
    """The feature that stands after the slash in a pair."""
    bare_units: Wordings = ()
    """Spellings of a unit that tell the feature with no name, if the sentence has one of `bare_near`."""
    bare_near: tuple[str, ...] = ()
    pair_near: tuple[str, ...] = ()
    """A pair with no name and no unit counts when the sentence has one of these."""
    qualitative: bool = False
    """The result may be «отрицательно», «следы» or «положительно»."""
    typos: bool = False
    examples: Examples = {}

    @model_validator(mode="after")
    def _range_is_ordered(self) -> Self:
        if not self.plausible[0] < self.plausible[1]:
            raise ValueError("`plausible` is the lowest value, then the highest")
        return self


class SectionRule(Description):
    headings: Wordings = ()
    """They open the section before a colon or on a line of their own."""
    openers: Wordings = ()
    """They open it anywhere, for the rest of the line."""
    one_line: bool = False
    """When text follows the heading on its line, the section ends with that line."""


class CueRule(Description):
    """Words that change the meaning of what stands near them."""

    effect: Literal[
        "absent", "exists", "possible", "resolved", "hypothetical", "past", "now", "family", "patient", "stop", "none"
    ]
    phrases: Wordings
    forward: int | Literal["sentence"] | None = None
    """How many words may stand between the cue and a later feature."""
    backward: int | None = None
    case: Literal["nomn", "gent", "datv", "accs", "ablt", "loct"] | None = None
    """The case that the cue governs. With it, the cue reaches over commas along a list."""
    numbers: bool = False
    """Whether a `hypothetical` cue holds for measurements too."""
    diseases_only: bool = False


class DrugRule(Description):
    """A substance, or a class of them. It is found by its own name and by `names`."""

    atc: Annotated[str, StringConstraints(pattern=ATC_CODE)]
    substance: Wording
    names: Wordings = ()
    weak_names: Wordings = ()
    """Names with other meanings, such as «инсулин»: they count only with a dose, a cue, or in a list of drugs."""
    names_only: bool = False
    """A second code of the substance, for some of its brands."""


class DrugCueRule(Description):
    before: Wordings = ()
    after: Wordings = ()
    either: Wordings = ()


class RuleFile(Description):
    drugs: tuple[DrugRule, ...] = ()
    not_drugs: Wordings = ()
    drug_cues: dict[DrugOutcome, DrugCueRule] = {}
    findings: dict[str, FindingRule] = {}
    heads: dict[str, HeadRule] = {}
    measurements: dict[str, MeasurementRule] = {}
    sections: dict[str, SectionRule] = {}
    specimens: dict[str, Wordings] = {}
    units: dict[str, Wordings] = {}
    """Spellings by UCUM code."""
    words: dict[Literal["linking", "blocking"], Wordings] = {}
    """Words that may, and may not, stand between the name of a measurement and its value."""
    cues: tuple[CueRule, ...] = ()


def builtin_rule_files() -> list[Path]:
    return sorted((DATA / "rules").rglob("*.toml"))


def read_rules(paths: Sequence[Path]) -> list[RuleFile]:
    """The built-in files, then the user's."""
    builtin = [validate_description(rtoml.load(path), RuleFile, path.name) for path in builtin_rule_files()]
    return builtin + [read_description(path, RuleFile) for path in paths]


def merge_rules(files: Sequence[RuleFile]) -> RuleFile:
    """A later feature, head or section replaces one of the same name; cues and spellings add up."""
    merged = RuleFile(
        cues=tuple(cue for file in files for cue in file.cues),
        drugs=tuple(drug for file in files for drug in file.drugs),
        not_drugs=tuple(phrase for file in files for phrase in file.not_drugs),
    )
    for file in files:
        merged.findings.update(file.findings)
        merged.heads.update(file.heads)
        merged.drug_cues.update(file.drug_cues)
        merged.measurements.update(file.measurements)
        merged.sections.update(file.sections)
        _extend(merged.units, file.units)
        _extend(merged.specimens, file.specimens)
        _extend(merged.words, file.words)
    for rule in merged.measurements.values():
        if len(rule.unit) > 1:
            merged.units.setdefault(rule.unit, (rule.unit,))
    return merged


def _extend(known: dict[Key, Wordings], added: dict[Key, Wordings]) -> None:
    known.update({name: known.get(name, ()) + wordings for name, wordings in added.items()})
