"""The cases of an evaluation, with patients and subgroups numbered."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from konsilium.accuracy.answers import Cases, Column
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.stats.auc import as_booleans
from konsilium.stats.clusters import Units

Rows: TypeAlias = NDArray[np.bool_] | slice
"""A selection of cases. The slice stands for all of them, and copies nothing."""

MAX_SUBGROUPS = 200
_NAMED_IN_A_MESSAGE = 10
_BLANK = Phrase("(blank)", "(не указано)")


@dataclass(frozen=True, eq=False)
class Sample:
    size: int
    cases: Cases
    units: Units | None
    """The patient of each case, when some patient has several."""
    groups: Mapping[str, tuple[list[str], NDArray[np.int64]]]

    @classmethod
    def of(cls, size: int, cases: Cases) -> Self:
        if not size:
            raise InputError(Phrase("There are no cases to evaluate.", "Нет ни одного случая для оценки."))
        for name, column in {"ids": cases.ids, "patients": cases.patients, **cases.groups}.items():
            if column is not None:
                check_length(name, len(column), size)
        units = None if cases.patients is None else _number_patients(cases.patients)
        return cls(size, cases, units, {name: _number_groups(name, column) for name, column in cases.groups.items()})

    def units_of(self, rows: Rows) -> Units | None:
        return None if self.units is None else self.units[rows]

    def subgroups(self) -> Iterator[tuple[str, str, NDArray[np.bool_]]]:
        for column, (values, codes) in self.groups.items():
            for code, value in enumerate(values):
                yield column, value, codes == code

    def flags(self, name: str, given: ArrayLike | None) -> NDArray[np.bool_]:
        flags = np.zeros(self.size, dtype=np.bool_) if given is None else as_booleans(given)
        check_length(name, len(flags), self.size)
        return flags

    def identify(self, rows: NDArray[np.bool_]) -> tuple[str, ...]:
        ids = self.cases.ids
        return tuple(str(index + 1 if ids is None else ids[index]) for index in np.flatnonzero(rows).tolist())

    def name(self, ids: tuple[str, ...]) -> Phrase:
        kind = Phrase("rows {}", "строки {}") if self.cases.ids_are_rows else Phrase("cases {}", "случаи {}")
        named = kind.format(", ".join(ids[:_NAMED_IN_A_MESSAGE]))
        more = len(ids) - _NAMED_IN_A_MESSAGE
        return Phrase("{} and {:,} more", "{} и ещё {:,}").format(named, more) if more > 0 else named


def selection(rows: NDArray[np.bool_]) -> Rows:
    return slice(None) if rows.all() else rows


def check_length(name: str, length: int, size: int) -> None:
    if length != size:
        message = Phrase("{}: {:,} values for {:,} cases.", "{}: значений {:,}, а случаев {:,}.")
        raise InputError(message.format(name, length, size))


def _number(column: Column) -> tuple[list[object], NDArray[np.int64]]:
    numbers: dict[object, int] = {}
    cells = column.tolist() if isinstance(column, np.ndarray) else column
    codes = [numbers.setdefault(cell if cell == cell and cell != "" else None, len(numbers)) for cell in cells]
    return list(numbers), np.array(codes, dtype=np.int64)


def _number_patients(patients: Column) -> Units | None:
    """Numbered in sorted order, so that the draws do not depend on the order of rows."""
    if not (isinstance(patients, np.ndarray) and patients.dtype.kind in "iu"):
        names, codes = _number(patients)
        if None in names:
            raise InputError(Phrase("Some cases have no patient.", "У некоторых случаев не указан пациент."))
        patients = np.argsort(sorted(range(len(names)), key=lambda code: str(names[code])))[codes]
    distinct, units = np.unique(patients, return_inverse=True)
    return units if len(distinct) < len(units) else None


def _number_groups(name: str, column: Column) -> tuple[list[str], NDArray[np.int64]]:
    values, codes = _number(column)
    if len(values) > MAX_SUBGROUPS:
        message = Phrase(
            "«{}» has {:,} different values, and subgroups allow {}. Group them into ranges first.",
            "В «{}» различных значений {:,}, а подгрупп может быть не более {}. Сначала объедините их в диапазоны.",
        )
        raise InputError(message.format(name, len(values), MAX_SUBGROUPS))
    labels = [_BLANK if value is None else str(value) for value in values]
    order = sorted(
        range(len(labels)),
        key=lambda code: (values[code] is None, labels[code].zfill(20) if labels[code].isdigit() else labels[code]),
    )
    return [labels[code] for code in order], np.argsort(order)[codes]
