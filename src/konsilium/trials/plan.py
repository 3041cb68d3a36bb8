"""The plan of a trial: what is tested, on which cases, and what it must reach."""

import re
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, JsonValue, field_validator, model_validator

from konsilium.accuracy.settings import Claims, Criterion, Purpose, Sampling, Settings, Stage
from konsilium.datasets.leakage.reviews import Review
from konsilium.datasets.sizing import SizeGoals
from konsilium.descriptions import Description, read_description
from konsilium.stats.auc import AucMethod
from konsilium.stats.proportions import ProportionMethod
from konsilium.stats.resampling import RESAMPLES
from konsilium.trials.shapes import ReplyField, placeholders
from konsilium.trials.systems.addresses import Kind, check_headers, split_system

MAX_CONCURRENCY = 256
PACE = {"concurrency", "timeout", "retries", "rate", "token_env", "ca_file"}
"""How the calls are made. These stay outside the plan's hash, and may change between runs."""
_ONLY_FOR: dict[str, tuple[Kind, ...]] = {
    **dict.fromkeys(("headers", "token_env", "token_header", "ca_file"), ("http",)),
    **dict.fromkeys(("request", "reply"), ("http", "python", "command")),
    "persistent": ("command",),
}

Label = Annotated[str, BeforeValidator(lambda value: str(value) if isinstance(value, int | float) else value)]
Names = Annotated[tuple[Label, ...], BeforeValidator(lambda value: [value] if isinstance(value, str | int) else value)]


class System(Description):
    """How to reach a system under test. It names programs and hosts, so it must come from someone trusted."""

    system: str | tuple[str, ...]
    request: dict[str, JsonValue] | None = None
    reply: dict[ReplyField, str] = Field(default_factory=dict)
    headers: dict[str, str] = Field(default_factory=dict)
    token_env: str | None = Field(None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    token_header: str = "Authorization"
    ca_file: str | None = None
    persistent: bool = False
    concurrency: int | None = Field(None, ge=1, le=MAX_CONCURRENCY)
    timeout: float = Field(30, gt=0, le=3600)
    retries: int = Field(3, ge=0, le=10)
    rate: float | None = Field(None, ge=0.001)

    @property
    def kind(self) -> Kind:
        return split_system(self.system)[0]

    @property
    def target(self) -> str:
        """The address without the word that names its kind."""
        return split_system(self.system)[1]

    @property
    def origin(self) -> str:
        """The same for the addresses of one service."""
        return urlsplit(self.target).netloc.lower() if self.kind == "http" else self.target

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys()
        for name, kinds in _ONLY_FOR.items():
            if self.kind not in kinds and name in given:
                raise ValueError(f"{name} applies only to systems of the kind {', '.join(kinds)}")
        check_headers(self.headers, self.token_header)
        return self


class AlgorithmPlan(System):
    name: str = Field(min_length=1, max_length=100)
    inputs: Names = Field(min_length=1)
    text: Names = ()
    """Inputs that stay text even where they look like numbers."""
    truth: str
    task: Literal["binary", "diagnoses"] | None = None
    positive: Label | None = None
    negative: Names = ()
    threshold: float | None = None
    criterion: Criterion | None = None
    declared: dict[str, float] = Field(default_factory=dict)
    floors: dict[str, float] = Field(default_factory=dict)
    purpose: Purpose | None = None
    one_sided: bool = False
    prevalence: float | None = None
    max_refusals: float = Claims.max_refusals
    require_confirmed: bool = False

    @property
    def claims(self) -> Claims:
        return Claims(**{field.name: getattr(self, field.name) for field in fields(Claims)})

    @property
    def file_stem(self) -> str:
        return re.sub(r"\W+", "-", self.name).strip("-") or "algorithm"

    @model_validator(mode="after")
    def _names_only_its_inputs(self) -> Self:
        used = placeholders(self.request)
        if unknown := {*used, *self.text} - {*self.inputs, "*"}:
            raise ValueError(f"request and text may name only the inputs, and «{min(unknown)}» is not among them")
        if self.request is not None and "*" not in used and (unused := set(self.inputs) - used):
            raise ValueError(f'the request has no place for the input «{min(unused)}»: add "{{{min(unused)}}}"')
        _ = self.claims  # its own checks, before the first call
        return self


class Plan(Description):
    stage: Stage
    dataset: str
    algorithms: tuple[AlgorithmPlan, ...] = Field(min_length=1, max_length=100)
    split: str | None = None
    against: Names = ()
    """The sets that the system was built or tested on, or their fingerprints."""
    cleared: tuple[Review, ...] = ()
    """Outside the hash, since a leak may be reviewed after the calls, whose replies it cannot change."""
    size: SizeGoals | None = None
    id: str | None = None
    patient: str | None = None
    by: Names = ()
    sampling: Sampling | None = None
    confidence: float = Settings.confidence
    interval: ProportionMethod = Settings.interval
    auc_interval: AucMethod = Settings.auc_interval
    resamples: int = RESAMPLES
    seed: int = Field(0, ge=0)
    icd_depth: int = Settings.icd_depth
    matcher: str = "builtin"

    def settings(self, base: Path) -> Settings:
        given = {field.name: getattr(self, field.name) for field in fields(Settings)}
        if self.matcher not in ("builtin", "exact"):
            given["matcher"] = base / self.matcher
        return Settings(**given)

    def terms(self) -> dict[str, JsonValue]:
        """What the hash fixes. Defaults are left out, so that a release which adds a setting keeps old hashes."""
        return self.model_dump(
            mode="json", exclude_defaults=True, exclude={"cleared": True, "algorithms": {"__all__": PACE}}
        )

    @field_validator("algorithms")
    @classmethod
    def _named_apart(cls, algorithms: tuple[AlgorithmPlan, ...]) -> tuple[AlgorithmPlan, ...]:
        if len({each.file_stem.casefold() for each in algorithms}) < len(algorithms):
            raise ValueError("give each algorithm a name that differs from the others in its letters or digits")
        return algorithms

    @model_validator(mode="after")
    def _valid_settings(self) -> Self:
        self.settings(Path())
        return self


def read_plan(path: str | Path) -> Plan:
    return read_description(path, Plan)
