"""Columns of a table as answers and cases."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.accuracy.answers import Cases
from konsilium.accuracy.labels import NO_REFERENCE, Labels, distinct_cells, label_key, refuse_rows
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.tables.ranked_lists import split_cell
from konsilium.tables.spellings import BLANK_WORDS, parse_list
from konsilium.tables.table import Table
from konsilium.tables.usual_names import CASE_ID, PATIENT, REPLY_PREFIX, REPLY_STATUS

_MOST_SPELLINGS = 30
"""A column of yes and no has no more distinct cells than this, however it was typed."""


def shrink(piece: Table, needed: Sequence[str], scores: Sequence[str]) -> Table:
    """A piece of a long file with only what the evaluation reads, and with plain scores as numbers, not text."""
    found = [piece.find(name) for name in needed]
    if None in found:  # every column stays, so that the nearest name can be suggested
        return piece
    kept = {*found, piece.find(*CASE_ID), piece.find(*PATIENT), piece.find(REPLY_STATUS)}
    frame = piece.frame.select(cells for cells in piece.frame if cells.name in kept)
    for cells in (frame[piece.column(name)] for name in scores):
        if cells.dtype == pl.String and cells.head(1000).n_unique() > _MOST_SPELLINGS:
            numbers = cells.cast(pl.Float64, strict=False)
            frame = frame.with_columns(numbers if numbers.null_count() == cells.null_count() else cells)
    return replace(piece, frame=frame)


def read_refusals(table: Table, column: str, labels: Sequence[str]) -> NDArray[np.bool_]:
    """A trial's results leave a refusal's answer blank, and tell it by the status."""
    refused = _is_labelled(table, column, labels)
    if column.startswith(REPLY_PREFIX) and (status := table.find(REPLY_STATUS)):
        return refused | _is_labelled(table, status, ["refused"])
    return refused


def _is_labelled(table: Table, column: str, labels: Sequence[str]) -> NDArray[np.bool_]:
    if not labels:
        return np.zeros(len(table), dtype=np.bool_)
    if table.frame[column].dtype.is_numeric():
        codes = pl.Series([label.replace(",", ".") for label in labels]).cast(pl.Float64, strict=False)
        return table.frame[column].cast(pl.Float64).is_in(codes.drop_nulls().to_list()).fill_null(False).to_numpy()
    cells = table.text(column).str.to_lowercase().str.replace_all("ё", "е").str.replace_all(r"\s+", " ")
    cells = cells.str.replace(r"^(-?\d+)[.,]0+$", "$1")
    return cells.is_in([label_key(label) for label in labels]).fill_null(False).to_numpy()


def read_scores(
    table: Table, column: str, labels: Labels, refused: NDArray[np.bool_], as_numbers: bool
) -> tuple[NDArray[np.float64], bool]:
    """The scores, NaN where there is none, and whether the column held labels, which become 1 and 0.

    `as_numbers` settles a column such as 1/2 that could be read either way.
    """
    cells = table.frame[column]
    if refused.any():
        table = replace(table, frame=table.frame.select(pl.when(~pl.Series(refused)).then(cells).alias(column)))
    if cells.head(10_000).n_unique() <= _MOST_SPELLINGS and cells.n_unique() <= _MOST_SPELLINGS:
        texts, codes = distinct_cells(table, column)
        meanings = labels.read(texts)
        unknown = [bool(text) and text not in meanings and text.lower() not in BLANK_WORDS for text in texts]
        in_words = any(not label_key(text).lstrip("-").isdigit() for text in meanings)
        if in_words and any(unknown):
            problem = Phrase(
                "«{}» is not one of the labels. Correct it, or pass --refused if it marks a refusal.",
                "«{}» не входит в число меток. Исправьте значение или укажите его в --refused, если это отказ.",
            )
            refuse_rows(table, np.array(unknown)[codes], problem.format(texts[unknown.index(True)][:40]), column)
        if in_words or not (any(unknown) or as_numbers):
            return np.array([meanings.get(text, np.nan) for text in texts], dtype=np.float64)[codes], True
    try:
        return table.numbers(column).to_numpy(), False
    except InputError as error:
        hint = Phrase("{} If it marks a refusal, pass --refused.", "{} Если это отказ, укажите его в --refused.")
        raise InputError(hint.format(error.message)) from error


def read_main_diagnoses(table: Table, column: str) -> list[str]:
    main = [listed[0] if listed else "" for listed in _read_lists(table, column, parse_list)]
    refuse_rows(table, np.array([not text for text in main], dtype=np.bool_), NO_REFERENCE, column)
    return main


def read_ranked(table: Table, column: str, main: Iterable[str] = ()) -> list[list[str] | None]:
    """A cell that is one of the `main` diagnoses stays whole, whatever marks it holds."""
    labels = set(map(fold, set(main)))
    return _read_lists(table, column, lambda cell: [cell] if fold(cell) in labels else split_cell(cell))


def _read_lists(table: Table, column: str, items: Callable[[str], list[str]]) -> list[list[str] | None]:
    texts, codes = distinct_cells(table, column)
    lists = [items(text) if text and text.lower() not in BLANK_WORDS else None for text in texts]
    return [lists[code] for code in codes.tolist()]


def read_cases(table: Table, case_id: str | None, patient: str | None, by: Sequence[str]) -> Cases:
    """Columns named `id` and `patient` are heeded unasked, since repeated rows would narrow every interval."""
    patient = table.column(patient) if patient else table.find(*PATIENT)
    case_id = table.column(case_id) if case_id else table.find(*CASE_ID)
    patients = None
    if patient:
        names = table.text(patient)
        problem = Phrase("no patient. Fill it in.", "не указан пациент. Заполните ячейку.")
        refuse_rows(table, names.is_null().to_numpy(), problem, patient)
        patients = names.rank("dense").to_numpy()
    if case_id and case_id != patient:
        _refuse_repeats(table, case_id, patients)
    groups = {column: _read_groups(table, column) for column in map(table.column, by)}
    return Cases(table.rows, patients, groups, ids_are_rows=True)


def _refuse_repeats(table: Table, column: str, patients: NDArray[np.int64] | None) -> None:
    cells = table.frame[column]
    if cells.dtype == pl.String or cells.dtype.is_integer():
        numbers = cells.cast(pl.Int64, strict=False)
        if numbers.null_count() == cells.null_count() and _all_differ(numbers):
            return
    ids = table.text(column)
    if _all_differ(ids.drop_nulls().hash()):
        return
    keys = ids if patients is None else pl.DataFrame({"id": ids, "patient": patients}).to_struct()
    repeated = (~keys.is_first_distinct() & ids.is_not_null()).to_numpy()
    if repeated.any():
        repeat = ids[int(repeated.argmax())]
        problem = Phrase(
            "the id «{}» already stands in row {}. Remove the repeat or, if these are several records "
            "of one patient, pass --patient {}.",
            "идентификатор «{}» уже есть в строке {}. Удалите повтор или, если это разные записи "
            "одного пациента, укажите --patient {}.",
        )
        refuse_rows(
            table, repeated, problem.format(repeat, table.name_rows((ids == repeat).arg_true()[:1]), column), column
        )


def _all_differ(numbers: pl.Series) -> bool:
    """Takes far less memory than a set would."""
    ordered = numbers.drop_nulls().to_numpy()
    if (ordered[1:] > ordered[:-1]).all():
        return True
    ordered = np.sort(ordered)
    return bool((ordered[1:] > ordered[:-1]).all())


def _read_groups(table: Table, column: str) -> NDArray[np.object_]:
    """Spellings that differ only in letter case make one group, under the first of them."""
    texts, codes = distinct_cells(table, column)
    spelling = {label_key(text): text for text in reversed(texts)}
    return np.array([spelling[label_key(text)] for text in texts], dtype=np.object_)[codes]
