"""A first look at stored inputs, to choose columns from."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.storage.database import Database
from konsilium.tables.reader import WORKBOOK_SUFFIXES, iter_tables
from konsilium.workflows.runs.store import read_files

ROWS_SHOWN = 5
MAX_COLUMNS = 500


@dataclass(frozen=True)
class Preview:
    columns: list[str]
    rows: list[tuple[str | None, ...]]


@contextmanager
def unpacked(database: Database, run: str) -> Iterator[Path]:
    """A folder with the run's inputs, gone afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in read_files(database, run, "input").items():
            if not name.startswith("."):
                Path(folder, name).write_bytes(content)
        yield Path(folder)


def list_tables(folder: Path) -> list[str]:
    """Each file, or each sheet of one that has several, as the table reader names it."""
    names = []
    for path in sorted(folder.iterdir()):
        sheets = []
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            with suppress(CalamineError), CalamineWorkbook.from_path(path) as book:  # the reader explains a fault
                sheets = [name for name in book.sheet_names if not {"/", "\\"} & set(name)]
        names += [f"{path.name}#{sheet}" for sheet in sheets] if len(sheets) > 1 else [path.name]
    return names


def preview_table(path: Path) -> Preview:
    table = next(iter_tables(path)).require_rows()
    if len(table.columns) > MAX_COLUMNS:
        message = Phrase(
            "{}: more than {} columns. Keep only those that are needed.",
            "{}: столбцов больше {}. Оставьте только нужные.",
        )
        raise InputError(message.format(table.name, MAX_COLUMNS))
    first = table.filter(table.rows <= table.rows[:ROWS_SHOWN].max(initial=0))
    return Preview(list(table.columns), list(zip(*(first.text(name) for name in table.columns), strict=True)))


def columns_in(folder: Path, tables: list[str]) -> list[str]:
    """Of those tables that can be read."""
    columns: list[str] = []
    for name in tables:
        with suppress(InputError):
            columns += preview_table(folder / name).columns
    return list(dict.fromkeys(columns))
