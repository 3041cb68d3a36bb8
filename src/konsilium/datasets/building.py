"""From a description to a frozen data set (6.2.7–6.2.12)."""

import datetime
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from konsilium.algorithms.inputs import Input
from konsilium.datasets.candidates import FAULT, OUTCOME, Candidates
from konsilium.datasets.columns import OWN
from konsilium.datasets.criteria import holds, parse
from konsilium.datasets.description import DatasetDescription, Facts
from konsilium.datasets.flow import Flow
from konsilium.datasets.from_table import candidates_from_table
from konsilium.datasets.frozen import Dataset, column_types, freeze
from konsilium.datasets.passport import Passport, Reason
from konsilium.datasets.sampling import assign_splits, sampled
from konsilium.datasets.sizing import plan_size
from konsilium.descriptions import read_description
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.progress import Progress, no_progress
from konsilium.provenance import product_version
from konsilium.tables.reader import TableSource

if TYPE_CHECKING:
    from konsilium.storage.database import DatabaseSource

MAX_CHOICES = 50
"""A text column with more distinct values is free text, and not a category."""
_FAULTS: tuple[Reason, ...] = ("earlier_outcome", "undated_outcome", "unconfirmed", "lost", "no_reference")
_ONE_SOURCE = Phrase(
    "Name one source of cases: `table` or `db` in the description, or --table or --db.",
    "Укажите один источник случаев: `table` или `db` в описании либо --table или --db.",
)
_ONLY_TABLES = Phrase(
    "These settings are for a table, and not for profiles: {}.", "Эти настройки — для таблицы, а не для профилей: {}."
)
_ONLY_PROFILES = Phrase(
    "These settings are for profiles, and not for a table: {}.", "Эти настройки — для профилей, а не для таблицы: {}."
)
_NO_COLUMN = Phrase(
    "The cases have no «{}». Name its column under [columns].", "У случаев нет «{}». Укажите столбец в [columns]."
)
_EMPTY_SPLIT = Phrase("split: no case falls into «{}».", "split: в выборку «{}» не попало ни одного случая.")
_NEEDS_CLASSES = Phrase(
    "sampling: classes sampled apart need a yes or no outcome.",
    "sampling: для раздельного набора классов нужен исход «да/нет».",
)


def build_dataset(
    description: str | Path | DatasetDescription,
    out: str | Path,
    *,
    db: "DatabaseSource | None" = None,
    table: TableSource | None = None,
    base: str | Path | None = None,
    progress: Progress = no_progress,
) -> Dataset:
    """Build the cases and freeze them in `out`. `db` or `table` replaces the source that the description names."""
    if not isinstance(description, DatasetDescription):
        base, description = base or Path(description).parent, read_description(description, DatasetDescription)
    if description.size:
        plan_size(description.size)  # a goal that cannot be met must not be frozen
    if db is None and table is None:
        table = description.table and Path(base or "", description.table)
        db = description.db and (description.db if "://" in description.db else Path(base or "", description.db))
    candidates = _read(description, db, table, progress)
    closed_on = description.closed_on or (candidates.closed_on and min(candidates.closed_on, datetime.date.today()))
    candidates = replace(candidates, frame=_annotated(description, candidates.frame), closed_on=closed_on)
    flow = _select(description, candidates)
    cases = flow.cases.drop(description.outcome.name, strict=False).rename({OUTCOME: description.outcome.name})
    cases = cases.select(
        *(name for name in OWN if name in cases), *description.inputs, *description.keep, description.outcome.name
    )
    sizes = dict(cases["split"].value_counts().iter_rows()) if description.split else {}
    passport = Passport(
        **{name: getattr(description, name) for name in Facts.model_fields} | {"closed_on": closed_on},
        outcome=description.outcome.name,
        reference=description.outcome,
        sampling=description.sampling and description.sampling.method,
        sampling_plan=description.sampling,
        origin="profiles" if db else "table",
        sources=dict(candidates.sources),
        undated=candidates.undated,
        definitions=description.features,
        features=_declared(description, candidates),
        columns=column_types(cases),
        flow=tuple(flow.steps),
        splits={split: sizes[split] for split in ("train", "validation", "test") if split in sizes},
        version=product_version(),
    )
    return freeze(cases, passport, Path(out))


def _read(
    description: DatasetDescription, db: "DatabaseSource | None", table: TableSource | None, progress: Progress
) -> Candidates:
    if bool(db) == (table is not None):
        raise InputError(_ONE_SOURCE)
    if unusable := description.unusable_with("profiles" if db else "table"):
        raise InputError((_ONLY_TABLES if db else _ONLY_PROFILES).format(", ".join(unusable)))
    if table is not None:
        return candidates_from_table(description, table)
    from konsilium.datasets.from_profiles import candidates_from_profiles

    return candidates_from_profiles(description, db or "", progress)


def _annotated(description: DatasetDescription, cases: pl.DataFrame) -> pl.DataFrame:
    """In the order of their dates, with regions and kinds."""
    if cases.is_empty():
        return cases
    if description.regions and "site" in cases:
        cases = cases.with_columns(region=pl.col("site").replace_strict(description.regions, default=None))
    mix, sampling = description.mix, description.sampling
    criteria = [*description.include, *description.exclude, *mix.atypical, *mix.comorbid]
    named = [test.name for criterion in criteria for test in parse(criterion)]
    for name in filter(None, [*named, sampling.by if sampling else None, "site" if description.regions else None]):
        if name not in cases:
            raise InputError(_NO_COLUMN.format(name))
    if mix.atypical or mix.comorbid:
        atypical, comorbid = (
            pl.any_horizontal(False, *(holds(criterion, cases).fill_null(False) for criterion in kind))
            for kind in (mix.atypical, mix.comorbid)
        )
        kind = (
            pl.when(atypical & comorbid).then(pl.lit("atypical and comorbid")).when(atypical).then(pl.lit("atypical"))
        )
        cases = cases.with_columns(kind=kind.when(comorbid).then(pl.lit("comorbid")).otherwise(pl.lit("simple")))
    return cases.sort("date", "id", nulls_last=True) if "date" in cases else cases


def _select(description: DatasetDescription, candidates: Candidates) -> Flow:
    flow, index, window = Flow(candidates), description.index, description.outcome.window_days
    # Criteria are judged on every candidate, so that a misspelt value is told from one that earlier steps removed.
    criteria = dict.fromkeys([*description.include, *description.exclude])
    flow.cases = flow.cases.with_columns(holds(each, flow.cases).alias(f"={each}") for each in criteria)
    first_visit = pl.col("patient" if "patient" in flow.cases else "id").is_first_distinct()
    if index.since or index.until:
        flow.keep(
            pl.col("date").is_between(index.since or datetime.date.min, index.until or datetime.date.max), "period"
        )
    if index.visit == "first":
        flow.keep(first_visit, "later_visit")
    for criterion in description.include:
        flow.keep(flow.cases[f"={criterion}"].is_not_null(), "unknown", criterion)
        flow.keep(flow.cases[f"={criterion}"], "include", criterion)
    for criterion in description.exclude:
        met = flow.cases[f"={criterion}"]
        flow.keep(~met.fill_null(False), "exclude", criterion, met.null_count())
    if index.visit == "first_eligible":
        flow.keep(first_visit, "later_visit")
    if window is not None:
        # Early positives go too: keeping them without their negatives would raise the prevalence.
        flow.keep(pl.col("date") + datetime.timedelta(window) <= candidates.closed_on, "window_open")
    for fault in _FAULTS:
        flow.keep(pl.col(FAULT).ne_missing(fault), fault)
    if plan := description.sampling:
        if plan.positives and description.outcome.task != "binary":
            raise InputError(_NEEDS_CLASSES)
        flow.keep(sampled(flow.cases, plan, description.seed), "sampling")
    if split := description.split:
        flow.cases = flow.cases.with_columns(assign_splits(flow.cases, split, description.seed))
        flow.keep(pl.col("split").is_not_null(), "both_sides")
        for name in ("train", "test", *["validation"] * bool(split.validation)):
            if name not in flow.cases["split"]:
                raise InputError(_EMPTY_SPLIT.format(name))
    return flow


def _declared(description: DatasetDescription, candidates: Candidates) -> dict[str, Input]:
    """How to read each feature again, so that a model sees in use what it saw in training. Free text has no entry."""
    declared = {}
    for name in description.needed:
        source, cells = description.source_of(name), candidates.frame[name]
        if not candidates.earlier:  # a table has columns, not features
            source = source.model_copy(update={"feature": None, "max_age_days": None})
        if cells.dtype != pl.String:
            kind = "binary" if cells.dtype == pl.Boolean else "number"
            declared[name] = source.as_input(name, kind, unit=candidates.units.get(name))  # type: ignore[arg-type]
        elif source.type != "text" and (source.feature or name) != "text":
            choices = cells.drop_nulls().unique().sort()
            if 0 < len(choices) <= min(MAX_CHOICES, max(2, cells.count() // 2)):
                declared[name] = source.as_input(name, "category", tuple(choices))
    return declared
