"""Answers held in memory. All the algorithms of an evaluation list the same cases in the same order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from numpy.typing import ArrayLike, NDArray

from konsilium.accuracy.settings import Claims

Column: TypeAlias = Sequence[object] | NDArray[Any]


@dataclass(frozen=True, eq=False)
class Answers:
    """Scores, or yes and no as 1 and 0. NaN or None is no answer: a refusal where `refused` says so, else missing."""

    name: str
    truth: ArrayLike
    scores: ArrayLike
    claims: Claims = field(default_factory=Claims)
    refused: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class DiagnosisAnswers:
    """Ranked diagnoses against the main one. An empty list is a wrong answer, and None is no answer."""

    name: str
    truth: Sequence[str]
    diagnoses: Sequence[Sequence[str] | None]
    claims: Claims = field(default_factory=Claims)
    refused: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class Cases:
    """What is known of each case besides its reference value."""

    ids: Column | None = None
    """Name the cases in messages; without them, cases are numbered from 1."""
    patients: Column | None = None
    groups: Mapping[str, Column] = field(default_factory=dict)
    ids_are_rows: bool = False
