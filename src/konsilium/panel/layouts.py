"""Long and wide tables of answers, brought to one shape: a row per answer, with its ranked list."""

import difflib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

import polars as pl

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.panel.wide_columns import rater_columns
from konsilium.tables.header import fold_name
from konsilium.tables.ranked_lists import split_cell
from konsilium.tables.spellings import BLANK_WORDS, parse_list
from konsilium.tables.table import Table
from konsilium.tables.usual_names import CASE_ID

CASE = tuple(sorted(CASE_ID, key=lambda name: name == "id"))
"""Beside a case, an `id` numbers the rows."""
RATER = ("rater", "оценщик", "автор", "участник")
DIAGNOSIS = ("diagnosis", "diagnoses", "диагноз", "диагнозы")
RANK = ("rank", "position", "ранг", "место", "позиция")
ERROR = ("error", "ошибка")
HEADERS = [*CASE, *RATER, *DIAGNOSIS, *RANK]

_MISSING = [word for word in BLANK_WORDS if any(map(str.isalpha, word))]
_LISTS = pl.List(pl.String)
_ANSWER = ["case", "rater"]
_PLACE = re.compile(r"(?:diagnosis|диагноз)[ №#]*(\d{1,2})")
_COMMA_LISTS = 0.2


@dataclass(frozen=True)
class Layout:
    """What the user has said about the tables."""

    raters: Sequence[str] = ()
    """A table that has one of these as a column is wide."""
    ignored: Sequence[str] = ()
    """Columns of a wide table that are not raters."""
    separator: str | None = None
    gated: bool = False
    """Every model is held to a baseline, so one that writes nonsense must fail, and not be passed over."""


def answer_rows(table: Table, layout: Layout, one_of_several: bool) -> pl.DataFrame:
    """Columns `case`, `rater`, `diagnoses` and `failed`."""
    if is_long(table, layout):
        rows = _long(table, _raters(table, layout, one_of_several), layout.separator)
    else:
        rows = _wide(table, layout)
    worded = pl.element().str.strip_chars().filter(pl.element().str.contains(r"[\p{L}\p{N}]"))
    return rows.select(*_ANSWER, pl.col("diagnoses").list.eval(worded), "failed")


def is_long(table: Table, layout: Layout) -> bool:
    return bool(table.find(*RATER) or (_place_columns(table) and not table.find(*layout.raters)))


def wide_columns(table: Table, layout: Layout) -> dict[str, bool]:
    """Whether each column is a rater's."""
    others = {table.column(*CASE), *map(table.find, layout.ignored)}
    columns = [name for name in table.columns if name not in others]
    raters = rater_columns(table, columns, set(map(table.find, layout.raters)), layout.gated)
    return {name: name in raters for name in columns}


def case_ids(table: Table) -> pl.Series:
    return _filled(table, table.column(*CASE))


def _filled(table: Table, column: str) -> pl.Series:
    values = _cells(table, column)
    if values.has_nulls():
        remedy = Phrase("The cell is empty. Fill it in on every row.", "Ячейка пуста. Заполните её в каждой строке.")
        raise table.error(values.is_null().arg_true()[0], remedy, column)
    return values


def one_spelling(names: pl.Series) -> pl.Series:
    spelling: dict[str, str] = {}
    return names.replace({name: spelling.setdefault(fold(name), name) for name in names.unique(maintain_order=True)})


def _raters(table: Table, layout: Layout, one_of_several: bool) -> pl.Series:
    """One of several files, with no column beyond the known ones, is one rater's and bears that rater's name."""
    known = {table.find(*names) for names in (CASE, RANK, ERROR)}
    known |= {*_place_columns(table), *map(table.find, layout.ignored)}
    if one_of_several and set(table.columns) <= known and PurePath(table.name).suffix:
        return pl.repeat(PurePath(table.name).stem, len(table), eager=True)
    return one_spelling(_filled(table, table.column(*RATER)))


def _rank_column(table: Table) -> str | None:
    """The column may be absent, but a misspelt one must not leave the lists in the order of rows."""
    resembles = difflib.get_close_matches("rank", map(fold, table.columns), cutoff=0.7)
    return table.column(*RANK) if resembles else table.find(*RANK)


def _cells(table: Table, column: str) -> pl.Series:
    """R and pandas write NA or nan for an empty cell; two of those are no shared diagnosis. A dash is an answer."""
    cells = table.text(column)
    return cells.set(cells.str.to_lowercase().is_in(_MISSING).fill_null(False), None)


def _lists(table: Table, column: str, split: bool, separator: str | None) -> pl.Series:
    """Null for a blank cell. A real list is kept as it is; other text is split on request."""
    if isinstance(table.frame.schema[column], pl.List | pl.Array):
        return table.frame[column].cast(_LISTS)
    cells = _cells(table, column)
    if not split and not cells.str.contains(r"^[\[(]").any():
        return cells.reshape((-1, 1)).cast(_LISTS).list.drop_nulls()
    items = partial(split_cell, separator=separator) if split else parse_list
    # From Python lists, polars would make a series for each cell.
    lists = pl.Series([cell and json.dumps(items(cell)) for cell in cells], dtype=pl.String).str.json_decode(_LISTS)
    if split and not separator:
        _refuse_comma_lists(table, column, lists)
    return lists


def _refuse_comma_lists(table: Table, column: str, lists: pl.Series) -> None:
    """A comma may stand inside one diagnosis. It looks like a list's when what follows it begins other cells."""
    if lists.list.len().max() != 1:
        return
    parts = lists.list.first().str.to_lowercase().str.split(",")
    first, second = (parts.list.get(place, null_on_oob=True).str.strip_chars(" .()") for place in (0, 1))
    listed = second.is_in(first.drop_nulls().to_list())
    if listed.sum() > max(_COMMA_LISTS * first.count(), 2):
        problem = Phrase(
            "commas seem to divide the diagnoses. If they do, give --separator «,»; "
            "if each cell is one diagnosis, give --separator «;»",
            "похоже, диагнозы перечислены через запятую. Если так, укажите --separator «,», "
            "а если в каждой ячейке один диагноз — --separator «;»",
        )
        raise table.error(listed.arg_true()[0], problem, column)


def _place_columns(table: Table) -> list[str]:
    """A column for each place in the list: «diagnosis 1», «diagnosis 2»…, of which the first may have no number."""
    places = {column: int(found[1]) for column in table.columns if (found := _PLACE.fullmatch(fold_name(column)))}
    first = table.find(*DIAGNOSIS)
    return [*([first] if first else []), *sorted(places, key=places.__getitem__)]


def _long(table: Table, raters: pl.Series, separator: str | None) -> pl.DataFrame:
    places, rank, error = _place_columns(table) or [table.column(*DIAGNOSIS)], _rank_column(table), table.find(*ERROR)
    rows = pl.DataFrame({"case": case_ids(table), "rater": raters}).with_row_index()
    list_per_row = rank is None and len(places) == 1 and not rows.select(_ANSWER).is_duplicated().any()
    if rank is None and not list_per_row:
        _check_row_order(table, rows, [*places, error, table.find(*CASE), table.find(*RATER)])
    parts = [_lists(table, place, list_per_row or bool(separator), separator).fill_null([]) for place in places]
    lists = pl.select(pl.concat_list(parts)).to_series()
    rows = rows.with_columns(
        diagnoses=lists,
        rank=table.numbers(rank) if rank else pl.lit(None, pl.Float64),
        failed=_cells(table, error).is_not_null() & (lists.list.len() == 0) if error else pl.lit(False),
    )
    _check_ranks(table, rows.filter(pl.col("diagnoses").list.len() > 0), rank)
    return (
        rows.sort("rank", "index")
        .group_by(_ANSWER, maintain_order=True)
        .agg("diagnoses", pl.col("failed").all(), pl.col("index").min())
        .with_columns(pl.col("diagnoses").list.eval(pl.element().explode()))
        .sort("index")
    )


def _check_row_order(table: Table, rows: pl.DataFrame, known: Sequence[str | None]) -> None:
    """Without ranks, rows count in their order, so a column such as «№» or «probability» must not tell another."""
    for column in (column for column in table.columns if column not in known):
        numbered = rows.with_columns(number=table.numbers(column, strict=False))
        step = numbered.select(pl.col("number").diff().over(_ANSWER)).to_series()
        if (step > 0).any() and (step < 0).any():
            problem = Phrase(
                "these numbers order the diagnoses of a list otherwise than the rows do. Add a column `rank`, "
                "with 1 for the likeliest diagnosis; or, if the rows are in order, remove this column",
                "эти числа задают иной порядок диагнозов, чем строки. Добавьте столбец `rank`, где 1 — самый "
                "вероятный диагноз, а если строки идут по порядку, удалите этот столбец",
            )
            raise table.error(min(step > 0, step < 0, key=pl.Series.sum).arg_true()[0], problem, column)


def _check_ranks(table: Table, rows: pl.DataFrame, column: str | None) -> None:
    rank = pl.col("rank")
    repeated = rank.is_not_null() & ~pl.struct(*_ANSWER, "rank").is_first_distinct()
    unranked = rank.is_null() & rank.is_not_null().any().over(_ANSWER)
    if len(faults := rows.filter(repeated | unranked)):
        fault = faults.row(0, named=True)
        problem = Phrase(
            "The rank is empty or repeats an earlier one of «{rater}» for case «{case}». "
            "Number each list 1, 2, 3…, and give a second run another rater's name.",
            "Ранг пуст или уже встречался у «{rater}» в случае «{case}». "
            "Пронумеруйте каждый список 1, 2, 3…, а повторному прогону дайте другое имя.",
        )
        raise table.error(fault["index"], problem.format(**fault), column)


def _wide(table: Table, layout: Layout) -> pl.DataFrame:
    cases = case_ids(table)
    if len(repeats := (~cases.is_first_distinct()).arg_true()):
        problem = Phrase(
            "Case «{}» stands twice. Give a row per case and a column per rater, "
            "or the columns case, rater and diagnosis.",
            "Случай «{}» встречается дважды. Нужна строка на случай и столбец на участника "
            "либо столбцы case, rater и diagnosis.",
        )
        raise table.error(repeats[0], problem.format(cases[repeats[0]]))
    raters = [column for column, is_rater in wide_columns(table, layout).items() if is_rater]
    if not raters:
        raise InputError(Phrase("{} has no column of answers.", "В {} нет столбца с ответами.").format(table.name))
    return pl.concat(
        pl.DataFrame({"case": cases, "diagnoses": _lists(table, rater, True, layout.separator)})
        .drop_nulls()
        .with_columns(rater=pl.lit(rater), failed=False)
        for rater in raters
    )
