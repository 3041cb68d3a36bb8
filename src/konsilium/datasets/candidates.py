"""Every possible case, before any criterion is applied."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

OUTCOME, FAULT = "=outcome", "=fault"
"""Columns that no feature can be named as: the reference value, and the reason why a case has none."""


@dataclass(frozen=True, eq=False)
class Candidates:
    frame: pl.DataFrame
    """`id`, those of `patient`, `date`, `site`, `region` and `kind` that are known, the features, and the two above."""
    sources: Mapping[str, str]
    closed_on: datetime.date | None
    units: Mapping[str, str] = field(default_factory=dict)
    undated: tuple[str, ...] = ()
    earlier: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """The cases and patients left at steps that were taken while reading."""
