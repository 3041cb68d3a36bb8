"""A data set frozen in a folder, under a hash of its cases and passport that is checked whenever it is opened."""

import hashlib
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import polars as pl

from konsilium.datasets import columns as names
from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.tables.reader import TableSource, read_table
from konsilium.tables.table import Table

if TYPE_CHECKING:
    from konsilium.datasets.passport import Passport

FORMAT = 1
CASES_FILE, PASSPORT_FILE = "cases.jsonl", "dataset.json"
DEVELOPMENT = ("train", "validation")

_TYPES: dict[str, pl.DataType] = {
    "number": pl.Float64(),
    "binary": pl.Boolean(),
    "text": pl.String(),
    "date": pl.Date(),
}
_NOT_A_DATASET = Phrase(
    "{}: not a data set, or a damaged one. Make one with `konsilium dataset build`, or name a table's file.",
    "{}: это не набор данных, или он повреждён. Создайте его командой `konsilium dataset build` или укажите таблицу.",
)
_NEWER = Phrase(
    "{}: written by a newer Konsilium. Upgrade to read it.",
    "{}: набор записан более новой версией Konsilium. Обновите программу.",
)
_CHANGED = Phrase(
    "{}: the data set was changed after it was frozen: its hash no longer matches. Restore it, or build a new one.",
    "{}: набор данных изменён после фиксации: хеш не совпадает. Восстановите его или создайте новый.",
)
_TAKEN = Phrase(
    "{}: another data set is frozen here. Choose a new folder, or remove this one.",
    "{}: здесь зафиксирован другой набор данных. Выберите новую папку или удалите эту.",
)


@dataclass(frozen=True, eq=False)
class Dataset:
    folder: Path
    sha256: str
    passport: "Passport" = field(repr=False)
    frame: pl.DataFrame = field(repr=False)

    def open(self, *splits: str) -> "OpenedCases":
        """The cases of these splits, or all of them."""
        for split in splits:
            if split not in self.passport.splits:
                message = Phrase("{}: no split «{}». {}", "{}: нет выборки «{}». {}")
                raise InputError(message.format(self.folder, split, suggest(split, [*self.passport.splits, "all"])))
        name = "#".join(filter(None, [self.passport.name, "+".join(splits)]))
        table = Table(name, self.frame, np.arange(1, self.frame.height + 1), lambda: self.sha256)
        if splits:
            table = table.filter(self.frame["split"].is_in(splits))
        return OpenedCases(table, self, "+".join(splits) or None)

    def cases(self, split: str | None = None) -> Table:
        return self.open(*filter(None, [split])).table

    def to_json(self) -> dict[str, object]:
        return {"folder": str(self.folder), "sha256": self.sha256, **self.passport.model_dump(mode="json")}

    def _repr_html_(self) -> str:
        return self.frame._repr_html_()


@dataclass(frozen=True, eq=False)
class OpenedCases:
    """The cases of a plain table, or of a data set or its split."""

    table: Table
    dataset: Dataset | None = None
    split: str | None = None

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def sha256(self) -> str:
        return self.table.sha256

    @property
    def development(self) -> "list[OpenedCases]":
        """The data set's own splits that came before these cases."""
        if self.dataset is None or self.split is None or self.split in DEVELOPMENT:
            return []
        return [self.dataset.open(split) for split in DEVELOPMENT if split in self.dataset.passport.splits]

    def mix(self) -> dict[str, int]:
        return self.counts("kind" if self.dataset else None)

    def regions(self) -> dict[str, int]:
        return self.counts(self.table.find(*names.REGION, *names.SITE))

    def counts(self, column: str | None) -> dict[str, int]:
        """The commonest value first."""
        if column is None or column not in self.table.columns:
            return {}
        counts = self.table.text(column).drop_nulls().alias("value").value_counts()
        return dict(counts.sort("count", "value", descending=[True, False]).iter_rows())


CasesSource: TypeAlias = TableSource | Dataset | OpenedCases


def open_cases(source: CasesSource, split: str | None = None, columns: Sequence[str] = ()) -> OpenedCases:
    """The cases to test on: a plain table, or a data set's test split unless another is named."""
    opened = open_all(source, columns)
    dataset = opened.dataset
    if dataset is None and split is not None:
        message = Phrase("{}: only a frozen data set has splits.", "{}: выборки есть только у набора данных.")
        raise InputError(message.format(opened.name))
    if dataset is None or (split is None and (opened.split or isinstance(source, OpenedCases))):
        return opened
    if split == "all" or not (split or dataset.passport.splits):
        return dataset.open()
    return dataset.open(split or "test")


def open_all(source: CasesSource, columns: Sequence[str] = ()) -> OpenedCases:
    """Every case of a table or data set; `folder#train` and `folder#train+validation` name splits."""
    if isinstance(source, OpenedCases):
        return source
    if isinstance(source, Dataset):
        return source.open()
    if isinstance(source, str | Path):
        folder, mark, splits = str(source).rpartition("#")
        if Path(source).is_dir():
            return open_dataset(source).open()
        if mark and Path(folder).is_dir():
            return open_dataset(folder).open(*splits.split("+"))
    table = read_table(source, columns)
    table.require_rows()
    return OpenedCases(table)


def open_dataset(folder: str | Path) -> Dataset:
    from konsilium.datasets.passport import Passport
    from konsilium.descriptions import validate_description

    folder = Path(folder)
    try:
        stored = json.loads((folder / PASSPORT_FILE).read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(_NEWER.format(folder))
        digest, content, cases = stored["sha256"], stored["passport"], (folder / CASES_FILE).read_bytes()
    except (FileNotFoundError, NotADirectoryError, json.JSONDecodeError, UnicodeError, KeyError, TypeError) as error:
        raise InputError(_NOT_A_DATASET.format(folder)) from error
    if _content_hash(content, cases) != digest:
        raise InputError(_CHANGED.format(folder))
    passport = validate_description(content, Passport, str(folder / PASSPORT_FILE))
    schema = {column: _TYPES[kind] for column, kind in passport.columns.items()}
    return Dataset(folder, digest, passport, pl.read_ndjson(io.BytesIO(cases), schema=schema))


def column_types(frame: pl.DataFrame) -> dict[str, str]:
    kinds = {dtype: kind for kind, dtype in _TYPES.items()}
    return {column: kinds[dtype] for column, dtype in frame.schema.items()}


def freeze(frame: pl.DataFrame, passport: "Passport", folder: Path) -> Dataset:
    """Freezing the same content again changes nothing; other content is refused."""
    cases, content = frame.write_ndjson().encode(), passport.model_dump(mode="json")
    digest = _content_hash(content, cases)
    stored = json.dumps({"format": FORMAT, "sha256": digest, "passport": content}, ensure_ascii=False, indent=1)
    files = {folder / CASES_FILE: cases, folder / PASSPORT_FILE: stored.encode()}
    if any(path.exists() and path.read_bytes() != data for path, data in files.items()):
        raise InputError(_TAKEN.format(folder))
    folder.mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        if not path.exists():
            unfinished = path.with_name(path.name + ".part")
            unfinished.write_bytes(data)
            unfinished.replace(path)
    return Dataset(folder, digest, passport, frame)


def _content_hash(passport: object, cases: bytes) -> str:
    digest = hashlib.sha256(json.dumps(passport, sort_keys=True, separators=(",", ":")).encode() + b"\n")
    digest.update(cases)
    return digest.hexdigest()
