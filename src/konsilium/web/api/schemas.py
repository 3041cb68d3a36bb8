"""The shapes of dates and replies, for OpenAPI. A reply may hold more fields."""

import datetime
import re
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, BeforeValidator, Field, create_model

from konsilium.algorithms.inputs import Input, RefusalKind, Value
from konsilium.extraction import feature


def _iso_day(written: object) -> object:
    """Left to itself, pydantic takes a number for seconds since 1970."""
    if not (isinstance(written, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", written)):
        raise ValueError("write a date as 2025-03-31")
    return written


Day = Annotated[datetime.date, BeforeValidator(_iso_day)]

_FEATURE_FIELDS: dict[str, Any] = {name: (hint, ...) for name, hint in get_type_hints(feature.Feature).items()}
Feature = create_model("Feature", __doc__="`start` and `end` count Unicode code points.", **_FEATURE_FIELDS)
Fact = create_model(
    "Fact",
    __base__=Feature,
    record=(str, ...),
    supplier=(str, ...),
    sentence=(str | None, ...),
    current=(bool, ...),
    conflict=(bool, ...),
)
Extraction = create_model("Extraction", features=(list[Feature], ...), version=(str, ...))


class Rejection(BaseModel):
    id: str | None
    reason: str


class Intake(BaseModel):
    accepted: int
    duplicates: int
    corrected: int
    rejected: list[Rejection]


class Patients(BaseModel):
    patients: list[str]
    next: str | None = Field(description="Pass it as `after` to get the next page.")


class Conflict(BaseModel):
    feature: str
    reason: str
    open: bool


class Profile(BaseModel):
    patient: str
    on: datetime.date | None
    sex: str | None
    age: float | None
    features: list[Fact]
    conflicts: list[Conflict]


class Estimate(BaseModel):
    value: float | None
    low: float | None
    high: float | None
    method: str


class Trial(BaseModel):
    stage: str
    date: datetime.date
    cases: int
    prevalence: float | None
    passed: bool | None
    ppv: Estimate
    npv: Estimate


class Refusal(BaseModel):
    kind: RefusalKind
    input: str | None
    reason: str


class Reading(BaseModel):
    name: str
    value: Value | None
    date: datetime.date | None
    record: str | None
    sentence: str | None
    unrecorded: bool


class Advice(BaseModel):
    score: float | None
    positive: bool | None
    category: str | None
    text: str
    refusals: list[Refusal]
    inputs: list[Reading]


class Recommendation(Advice):
    algorithm: str
    title: str
    fingerprint: str
    threshold: float
    trial: Trial | None


class Recommendations(BaseModel):
    patient: str
    on: datetime.date
    prepared: bool
    outdated: bool
    recommendations: list[Recommendation]


class Algorithm(BaseModel):
    name: str
    title: str
    fingerprint: str
    threshold: float
    population: list[str]
    inputs: list[Input]


class Algorithms(BaseModel):
    algorithms: list[Algorithm]


class Quality(BaseModel):
    records: int
    suppliers: list[dict[str, Any]]
    periods: list[dict[str, Any]]
