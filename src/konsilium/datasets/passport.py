"""What a frozen data set says about itself."""

from typing import Literal

from konsilium.accuracy.settings import Sampling
from konsilium.algorithms.inputs import Input
from konsilium.datasets.description import Facts, FeatureSource, Outcome, SamplingPlan
from konsilium.descriptions import Description

Reason = Literal[
    "source", "period", "later_visit", "unknown", "include", "exclude", "sampling", "both_sides",
    "window_open", "earlier_outcome", "undated_outcome", "unconfirmed", "lost", "no_reference",
]  # fmt: skip


class Step(Description):
    """One box of the flow chart: how many cases a reason removed, and what was left."""

    reason: Reason
    criterion: str = ""
    removed: int
    cases: int
    patients: int
    unknown: int = 0
    """Cases that stayed though an exclusion criterion could not be judged."""


class Passport(Facts):
    outcome: str
    """The column of reference values."""
    reference: Outcome
    sampling: Sampling | None
    sampling_plan: SamplingPlan | None
    origin: Literal["profiles", "table"]
    sources: dict[str, str]
    """The SHA-256 of the table, or of the ids, versions and texts of the records."""
    undated: tuple[str, ...]
    """A table's inputs, whose being known on the index date is taken on trust."""
    definitions: dict[str, FeatureSource]
    """As the description gave them."""
    features: dict[str, Input]
    columns: dict[str, str]
    flow: tuple[Step, ...]
    splits: dict[str, int]
    version: str
