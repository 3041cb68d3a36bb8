"""The one way out for tables. Text never becomes a formula."""

from pathlib import Path

import polars as pl

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.tables.header import FORMULA_START
from konsilium.tables.native import cell_text

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl")
_XLSX_ROWS = 1_048_575
_XLSX_CELL_CHARACTERS = 32_767


def check_table_path(path: str | Path) -> Path:
    """Refuse an unknown format; call it before long work."""
    path = Path(path)
    if path.suffix.lower() not in SUFFIXES:
        message = Phrase("{}: end the file's name with one of {}.", "{}: имя файла должно оканчиваться на одно из {}.")
        raise InputError(message.format(path, ", ".join(SUFFIXES)))
    return path


def write_table(frame: pl.DataFrame, path: str | Path) -> None:
    """Write in the format that the suffix names."""
    path = check_table_path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        frame.write_parquet(path)
    elif suffix == ".jsonl":
        frame.write_ndjson(path)
    elif suffix == ".xlsx":
        _write_workbook(_flat(frame), path)
    else:
        # The byte order mark makes Excel read UTF-8.
        _without_formulas(_flat(frame)).write_csv(path, separator="," if suffix == ".csv" else "\t", include_bom=True)


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Nested cells as JSON, and categories as text."""
    return frame.with_columns(
        pl.Series(cells.name, [cell_text(value) for value in cells.to_list()], pl.String)
        for cells in frame
        if cells.dtype.is_nested() or cells.dtype in (pl.Categorical, pl.Enum)
    )


def _without_formulas(frame: pl.DataFrame) -> pl.DataFrame:
    formula = f"^({FORMULA_START})"
    guarded = frame.with_columns(pl.selectors.string().str.replace(formula, "'$1"))
    guarded.columns = pl.Series(frame.columns, dtype=pl.String).str.replace(formula, "'$1").to_list()
    return guarded


def _write_workbook(frame: pl.DataFrame, path: Path) -> None:
    import xlsxwriter

    lengths = [cells.str.len_chars() for cells in frame if cells.dtype == pl.String]
    if frame.height > _XLSX_ROWS or any((length > _XLSX_CELL_CHARACTERS).any() for length in lengths):
        raise InputError(
            Phrase(
                "{}: a sheet holds a million rows and 32,767 characters in a cell. Write CSV or Parquet instead.",
                "{}: на листе помещается миллион строк, а в ячейке 32 767 знаков. Сохраните как CSV или Parquet.",
            ).format(path)
        )
    options = {"nan_inf_to_errors": True, "default_date_format": "yyyy-mm-dd hh:mm", "remove_timezone": True}
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        sheet = book.add_worksheet()
        # Left to itself, XlsxWriter makes formulas and links of text.
        sheet.add_write_handler(str, lambda target, *cell: target.write_string(*cell))
        sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        for number, cells in enumerate(frame):
            sheet.write_column(1, number, cells.to_list(), day if cells.dtype == pl.Date else None)
        sheet.freeze_panes(1, 0)
        sheet.autofit(450)
