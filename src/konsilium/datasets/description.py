"""The TOML description of a data set."""

import datetime
import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from konsilium.accuracy.settings import Sampling
from konsilium.algorithms.inputs import Input
from konsilium.datasets.columns import OWN
from konsilium.datasets.criteria import parse
from konsilium.datasets.sizing import Share, SizeGoals
from konsilium.descriptions import Description
from konsilium.language import Label

FeatureType = Literal["number", "binary", "category", "text"]
Days = Annotated[int, Field(ge=0, le=36_600)]
_CYRILLIC_LOOKALIKES = str.maketrans("АВСЕНІКМОРТХ–—", "ABCEHIKMOPTX--")


def _readable(criterion: str) -> str:
    parse(criterion)
    return criterion


def _expanded(codes: tuple[str, ...]) -> tuple[str, ...]:
    """I20-I25 is its six categories."""
    expanded: list[str] = []
    for code in (code.upper().translate(_CYRILLIC_LOOKALIKES).replace(" ", "") for code in codes):
        if (span := re.fullmatch(r"([A-Z])(\d\d)-\1(\d\d)", code)) and span[2] <= span[3]:
            expanded += [f"{span[1]}{number:02}" for number in range(int(span[2]), int(span[3]) + 1)]
        elif re.fullmatch(r"[A-Z](?:\d[\dA-Z]*(?:\.\d+)?)?", code):
            expanded.append(code)
        else:
            raise ValueError(f"«{code}» is not a code, its beginning, or a range within one letter such as I20-I25")
    return tuple(expanded)


Criterion = Annotated[str, AfterValidator(_readable)]
Codes = Annotated[tuple[str, ...], AfterValidator(_expanded)]


class FeatureSource(Description):
    """Where a feature comes from, when its name alone does not say."""

    feature: str | None = None
    """The profile's feature, or the table's column."""
    diagnoses: Codes = ()
    drugs: Codes = ()
    type: FeatureType | None = None
    label: Label = ""
    subject: Literal["patient", "family"] = "patient"
    max_age_days: Days | None = None
    unrecorded: Literal["missing", "no"] | None = None
    """What silence means. By default, «no» for diagnoses and drugs."""
    measured: str | None = None
    """In a table, the column with the date of each value."""

    @property
    def is_coded(self) -> bool:
        return bool(self.diagnoses or self.drugs)

    def as_input(self, name: str, kind: FeatureType, choices: tuple[str, ...] = (), unit: str | None = None) -> Input:
        shared = self.model_dump(include={"feature", "diagnoses", "drugs", "subject", "max_age_days"})
        unrecorded = self.unrecorded or ("no" if self.is_coded else "missing")
        if kind == "binary":
            return Input(name, kind, self.label, unrecorded=unrecorded, **shared)
        return Input(
            name, "number" if kind == "number" else "category", self.label, unit=unit, choices=choices, **shared
        )


class IndexDate(Description):
    """Which visits are cases."""

    visit: Literal["first", "first_eligible", "every"] | None = None
    """By default, each patient's first visit from profiles, and every row from a table."""
    since: datetime.date | None = None
    until: datetime.date | None = None
    on: datetime.date | None = None
    """One index date for every patient, in place of visits."""


class Outcome(Description):
    name: str
    task: Literal["binary", "diagnosis"] = "binary"
    when: Criterion | None = None
    """By default, the yes or no feature of this name."""
    window_days: Days | None = None
    from_day: Days = 1
    negative: Literal["followed", "recorded", "silent"] | None = None
    """What makes a case negative: a visit after the window, a negative finding within it, or no positive one."""
    positive_label: str | None = None
    negative_labels: tuple[str, ...] = ()
    date: str | None = None
    """In a table, the column with the outcome's date."""
    followed_until: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.window_days is not None and self.from_day > self.window_days:
            raise ValueError("the window ends before it begins; for the index date alone, add from_day = 0")
        if self.window_days is None and (self.date or self.followed_until):
            raise ValueError("date and followed_until need window_days")
        if self.when and (len(tests := parse(self.when)) > 1 or tests[0].sign == "known"):
            raise ValueError("`when` takes one comparison, such as `hba1c >= 6.5`")
        return self

    @property
    def negative_rule(self) -> str:
        """An unmeasured value is not a normal one, however long the patient was followed."""
        return self.negative or ("recorded" if self.when and parse(self.when)[0].sign else "followed")

    @property
    def feature(self) -> str:
        return parse(self.when)[0].name if self.when else self.name


class SamplingPlan(Description):
    method: Sampling
    size: PositiveInt | None = None
    by: str | None = None
    """The column that names each case's cluster or quota."""
    clusters: PositiveInt | None = None
    quotas: dict[str, PositiveInt] | None = None
    positives: PositiveInt | None = None
    negatives: PositiveInt | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = self.model_dump(exclude={"method"}, exclude_none=True).keys()
        takes = {"cluster": {"by", "clusters"}, "quota": {"by", "quotas"}, "separate": {"positives", "negatives"}}
        wanted = takes.get(self.method, {"size"})
        if given and given != wanted:
            raise ValueError(f"{self.method} sampling takes {' and '.join(sorted(wanted))}")
        return self


class SplitPlan(Description):
    """Shares of the patients. With a test site or period, the test split is those cases alone."""

    validation: Annotated[float, Field(ge=0, lt=1)] = 0.2
    test: Share | None = None
    train: Share | None = None
    test_sites: tuple[str, ...] = ()
    test_since: datetime.date | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.test and (self.test_sites or self.test_since):
            raise ValueError("give a test share, or test_sites and test_since, but not both")
        rest = self.shares["train"]
        if rest <= 0 or abs(rest - (self.train or rest)) > 1e-6:
            raise ValueError("the shares of train, validation and test must add up to 1")
        return self

    @property
    def shares(self) -> dict[str, float]:
        test = 0.0 if self.test_sites or self.test_since else self.test or 0.2
        return {"train": 1 - self.validation - test, "validation": self.validation, "test": test}


class Mix(Description):
    """The kinds of case (6.2.8). A case that meets none of the criteria is simple."""

    atypical: tuple[Criterion, ...] = ()
    comorbid: tuple[Criterion, ...] = ()


class Columns(Description):
    """A table's own names for these columns, where they are not the usual ones."""

    id: str | None = None
    patient: str | None = None
    date: str | None = None
    site: str | None = None
    region: str | None = None
    kind: str | None = None


class Facts(Description):
    """What the description says and the passport repeats."""

    name: Annotated[str, Field(min_length=1)]
    purpose: Label = ""
    prepared_by: str = ""
    verified_by: str = ""
    synthetic: bool = False
    target_prevalence: Share | None = None
    inputs: Annotated[tuple[str, ...], Field(min_length=1)]
    include: tuple[Criterion, ...] = ()
    exclude: tuple[Criterion, ...] = ()
    closed_on: datetime.date | None = None
    """The day up to which the data are complete. By default, that of the latest record."""
    index: IndexDate = IndexDate()
    split: SplitPlan | None = None
    mix: Mix = Mix()
    size: SizeGoals | None = None
    seed: Annotated[int, Field(ge=0)] = 0


class DatasetDescription(Facts):
    table: str | None = None
    db: str | None = None
    keep: tuple[str, ...] = ()
    """Features to keep for subgroups, besides the inputs."""
    outcome: Outcome
    features: dict[str, FeatureSource] = Field(default_factory=dict)
    sampling: SamplingPlan | None = None
    columns: Columns = Columns()
    regions: dict[str, str] = Field(default_factory=dict)
    """The region of each site."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        stored = [*self.inputs, *self.keep, self.outcome.name]
        for name in stored:
            if name in OWN or stored.count(name) > 1:
                raise ValueError(f"the column «{name}» would stand twice: give it another name under [features]")
        for name in self.features.keys() - {*self.needed, self.outcome.feature}:
            raise ValueError(f"features.{name} is used nowhere: list it in inputs or keep, or remove it")
        return self

    @property
    def needed(self) -> list[str]:
        """Every feature to be read on the index date."""
        criteria = [*self.include, *self.exclude, *self.mix.atypical, *self.mix.comorbid]
        named = [test.name for criterion in criteria for test in parse(criterion)]
        named += [self.sampling.by] if self.sampling and self.sampling.by else []
        return [name for name in dict.fromkeys([*self.inputs, *self.keep, *named]) if name not in OWN]

    def unusable_with(self, origin: Literal["profiles", "table"]) -> list[str]:
        """The settings that were given and would have no effect with this source."""
        parts: dict[str, Description] = {"outcome": self.outcome, "columns": self.columns}
        parts |= {f"features.{name}": source for name, source in self.features.items()}
        if origin == "profiles":
            foreign = {"measured", "type", "positive_label", "negative_labels", "followed_until", *Columns.model_fields}
        else:
            foreign = {"diagnoses", "drugs", "subject", "negative", "max_age_days"}
        given = {place: part.model_dump(exclude_defaults=True).keys() for place, part in parts.items()}
        unusable = [f"{place}.{key}" for place, keys in given.items() for key in keys if key in foreign]
        dated = {f"features.{name}.max_age_days" for name, source in self.features.items() if source.measured}
        return [setting for setting in unusable if setting not in dated]

    def source_of(self, name: str) -> FeatureSource:
        return self.features.get(name) or FeatureSource()
