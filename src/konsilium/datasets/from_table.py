"""Candidate cases from a table that has one in each row."""

import datetime
from collections.abc import Iterator

import polars as pl

from konsilium.accuracy.labels import read_truth, refuse_rows
from konsilium.datasets import columns as names
from konsilium.datasets.candidates import FAULT, OUTCOME, Candidates
from konsilium.datasets.criteria import holds
from konsilium.datasets.description import DatasetDescription, FeatureSource, FeatureType
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.tables.reader import TableSource, read_table
from konsilium.tables.spellings import BLANK_WORDS
from konsilium.tables.table import Table

_USUAL = {"id": names.ID, "patient": names.PATIENT, "date": names.DATE, "site": names.SITE, "region": names.REGION}
_FROM_OUTCOME = Phrase(
    "The input «{}» is the column «{}», from which the outcome is read. Remove it from the inputs.",
    "Входной признак «{}» — это столбец «{}», из которого берётся исход. Уберите его из inputs.",
)
_BLANK = Phrase("it is blank. Fill it in, or remove the row.", "ячейка пуста. Заполните её или удалите строку.")
_REPEATED = Phrase("the same id stands in an earlier row.", "такой идентификатор уже есть в одной из строк выше.")


def candidates_from_table(description: DatasetDescription, source: TableSource) -> Candidates:
    outcome = description.outcome
    columns = [description.source_of(name).feature or name for name in [*description.needed, outcome.feature]]
    table = read_table(source, columns)
    _refuse_outcome_as_input(description, table)
    frame = pl.DataFrame(list(_own_columns(description, table)))
    frame = frame.with_columns(_feature(description, table, frame, name).alias(name) for name in description.needed)
    frame = frame.with_columns(_reference(description, table).alias(OUTCOME))
    dated = {
        role: table.dates(column).dt.date()
        for role, column in (("event", outcome.date), ("followed", outcome.followed_until))
        if column
    }
    days = [cells.max() for cells in [*dated.values(), *([frame["date"]] if "date" in frame else [])]]
    closed_on = max((day for day in days if isinstance(day, datetime.date)), default=None)
    undated = tuple(name for name in description.inputs if not description.source_of(name).measured)
    return Candidates(_within_window(description, frame, dated), {table.name: table.sha256}, closed_on, {}, undated)


def _refuse_outcome_as_input(description: DatasetDescription, table: Table) -> None:
    def column(name: str) -> str:
        return table.column(description.source_of(name).feature or name)

    outcome = description.outcome
    telling = {
        column(outcome.feature),
        *(table.column(name) for name in (outcome.date, outcome.followed_until) if name),
    }
    for name in description.inputs:
        if column(name) in telling:
            raise InputError(_FROM_OUTCOME.format(name, column(name)))


def _own_columns(description: DatasetDescription, table: Table) -> Iterator[pl.Series]:
    index, split = description.index, description.split
    needs_dates = index.since or index.until or description.outcome.window_days is not None
    needs_dates = needs_dates or (split and split.test_since) or any(s.measured for s in description.features.values())
    for role, named in description.columns.model_dump().items():
        if role == "date" and index.on:
            yield pl.Series(role, [index.on] * len(table), pl.Date)
            continue
        usual = _USUAL.get(role, ())
        column = table.column(named) if named else table.find(*usual)
        if role == "date" and needs_dates:
            column = column or table.column(*usual)
        if column is None:
            if role == "id":  # the file's own mark keeps these ids apart from another table's
                yield pl.Series(role, [f"{table.sha256[:6]}/{row}" for row in table.rows], pl.String)
            continue
        cells = table.dates(column).dt.date() if role == "date" else table.text(column)
        if role in ("id", "patient") or (role == "date" and needs_dates):
            refuse_rows(table, cells.is_null().to_numpy(), _BLANK, column)
        if role == "id":
            refuse_rows(table, ~cells.is_first_distinct().to_numpy(), _REPEATED, column)
        yield cells.alias(role)


def _feature(description: DatasetDescription, table: Table, frame: pl.DataFrame, name: str) -> pl.Series:
    source = description.source_of(name)
    cells = _typed(table, source, name)
    if source.measured:
        age = (frame["date"] - table.dates(source.measured).dt.date()).dt.total_days()
        known = (age >= 0) & (True if source.max_age_days is None else age <= source.max_age_days)
        cells = pl.select(pl.when(known).then(cells)).to_series()
    return cells


def _typed(table: Table, source: FeatureSource, name: str) -> pl.Series:
    column = table.column(source.feature or name)
    kind = source.type or _likely_type(table, column)
    cells = {"number": table.numbers, "binary": table.booleans}.get(kind, table.text)(column).alias(name)
    return cells.fill_null(False) if kind == "binary" and source.unrecorded == "no" else cells


def _likely_type(table: Table, column: str) -> FeatureType:
    """By most of the cells, so that a typo among numbers is an error and does not turn them all into text."""
    text = table.text(column)
    filled = int((~text.str.to_lowercase().is_in(BLANK_WORDS)).sum())
    answers, numbers = table.booleans(column, strict=False).count(), table.numbers(column, strict=False).count()
    if answers == filled > 0 or (answers > max(numbers, 0.9 * filled)):
        return "binary"
    is_code = text.str.contains(r"^0\d+$").any()
    return "number" if 2 * numbers >= filled and not is_code else "category"


def _reference(description: DatasetDescription, table: Table) -> pl.Series:
    outcome = description.outcome
    column = table.column(description.source_of(outcome.feature).feature or outcome.feature)
    if outcome.when:
        return holds(outcome.when, _typed(table, description.source_of(outcome.feature), outcome.feature).to_frame())
    text = table.text(column)
    labels = [label.lower() for label in (outcome.positive_label or "", *outcome.negative_labels)]
    filled = ~text.str.to_lowercase().is_in([word for word in BLANK_WORDS if word not in labels]).fill_null(True)
    if outcome.task == "diagnosis":
        return pl.select(pl.when(filled).then(text)).to_series()
    truth, _ = read_truth(table.filter(filled), column, outcome.positive_label, outcome.negative_labels)
    return pl.Series([None] * len(table), dtype=pl.Boolean).scatter(filled.arg_true(), truth)


def _within_window(description: DatasetDescription, frame: pl.DataFrame, dated: dict[str, pl.Series]) -> pl.DataFrame:
    outcome, value = description.outcome, pl.col(OUTCOME)
    faults = [pl.when(value.is_null()).then(pl.lit("no_reference"))]
    days = {role: (cells - frame["date"]).dt.total_days() for role, cells in dated.items()}
    if outcome.task == "binary" and "event" in days:
        faults.append(pl.when(value & days["event"].is_null()).then(pl.lit("undated_outcome")))
        faults.append(pl.when(value & (days["event"] < outcome.from_day)).then(pl.lit("earlier_outcome")))
        value = value & (days["event"] <= outcome.window_days)
    if outcome.task == "binary" and "followed" in days:
        short = (days["followed"] < outcome.window_days).fill_null(True)
        faults.append(pl.when(~pl.col(OUTCOME) & short).then(pl.lit("lost")))
    return frame.with_columns(value.alias(OUTCOME), pl.coalesce(faults).alias(FAULT))
