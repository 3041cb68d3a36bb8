"""One test set against one earlier set."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from konsilium.datasets.leakage.cells import Cells
from konsilium.datasets.leakage.hashing import Keys
from konsilium.datasets.leakage.identifiers import telling
from konsilium.datasets.leakage.odds import column_odds, least_odds
from konsilium.datasets.leakage.records import Rows, agree, find_equal_rows
from konsilium.datasets.leakage.results import Kind, Leak
from konsilium.datasets.leakage.texts import find_copies
from konsilium.datasets.leakage.traces import Traces, hash_cells
from konsilium.language import Phrase

_SHARED_IDS = Phrase(
    "{}: ids that it has too, with nothing else to show that the cases are the same: {:,} ({}). They are taken for "
    "separate numbering. If an id names a patient in both sets, name its column with --patient.",
    "{}: идентификаторов, совпавших без других признаков тождества: {:,} ({}). Они приняты за независимую "
    "нумерацию. Если в обоих наборах это код пациента, укажите его столбец в --patient.",
)
_EQUAL_BY_CHANCE = Phrase(
    "{}: rows equal to one of its rows, which chance can explain for these columns: {:,} ({}). They are not counted.",
    "{}: строк, чьё совпадение при таких столбцах объяснимо случайностью: {:,} ({}). Они не учтены.",
)
_STOCK_WORDING = Phrase(
    "{}: texts in its usual wording, which different patients share: {:,} ({}). They are not counted.",
    "{}: текстов с обычными для него формулировками, общими для разных пациентов: {:,} ({}). Они не учтены.",
)
_OWN_NUMBERING = Phrase(
    "{}: most patients' codes are found in it. If each set numbers its patients on its own, use --ignore for that "
    "column.",
    "{}: совпало большинство кодов пациентов. Если в каждом наборе своя нумерация, укажите этот столбец в --ignore.",
)
_LACKING_COLUMNS = Phrase(
    "{}: records were not compared, since the test set lacks its columns {}.",
    "{}: записи не сравнивались, так как в тестовом наборе нет столбцов {}.",
)


@dataclass
class Comparison:
    """Each case keeps the first leak found for it, so the searches go from the surest to the least sure."""

    test: Cells
    earlier: Traces
    kinds: set[Kind] = field(default_factory=set)
    notes: list[Phrase] = field(default_factory=list)
    _found: dict[int, tuple[Kind, int, float | None]] = field(default_factory=dict)
    _doubts: dict[Phrase, Rows] = field(default_factory=dict)

    def run(self) -> dict[int, Leak]:
        cells = hash_cells(self.test, self.earlier.bits, self.earlier.hasher)
        self._find_records(cells, whole=True)
        self._find_patients()
        self._find_texts(cells)
        self._find_records(cells, whole=False)
        self._find_ids(cells)
        for row in self._found.keys() & set(self._doubts.get(_EQUAL_BY_CHANCE, ())):
            self._found[row] = "record", self._found[row][1], None
        for message, rows in self._doubts.items():
            if left := [row for row in np.unique(rows).tolist() if row not in self._found]:
                listed = ", ".join(self.test.labels[left[:5]]) + ", …" * (len(left) > 5)
                self.notes.append(message.format(self.earlier.name, len(left), listed))
        labels, source = self.test.labels.to_list(), self.earlier.source
        matches = source.labels.to_list() if source and self._found else None
        return {
            row: Leak(labels[row], kind, self.earlier.name, matches[match] if matches else None, similarity)
            for row, (kind, match, similarity) in self._found.items()
        }

    def _add(self, kind: Kind, rows: Rows, matches: Rows, similarities: Iterable[float] | None = None) -> None:
        measured = [None] * len(rows) if similarities is None else similarities
        for row, match, similarity in zip(rows.tolist(), matches.tolist(), measured, strict=True):
            self._found.setdefault(row, (kind, match, similarity))

    def _find_records(self, cells: dict[str, Keys], whole: bool) -> None:
        earlier = self.earlier
        for view in earlier.views:
            if whole != bool(view.left_out) and cells.keys() >= set(view.columns):
                equal = find_equal_rows(cells, view, earlier.bits, earlier.hasher, len(earlier.views))
                self._add("record", equal.rows, equal.matches)
                if len(equal.rows) or not self._shares_too_little():
                    self.kinds.add("record")
                if whole:
                    self._doubts[_EQUAL_BY_CHANCE] = equal.by_chance
        if not whole and earlier.views and "record" not in self.kinds and not earlier.source:
            self.notes.append(_LACKING_COLUMNS.format(earlier.name, ", ".join(sorted(earlier.bits.keys() - cells))))

    def _shares_too_little(self) -> bool:
        """When the sets name their columns differently, a shared outcome alone must not pass for a comparison."""
        earlier, shared = self.earlier, self.earlier.bits
        columns = min(len(self.test.content), len(earlier.source.content if earlier.source else shared))
        return 2 * len(shared) < columns and 2 ** sum(shared.values()) < earlier.cases

    def _find_patients(self) -> None:
        if self.test.patients is None or "patient" not in self.earlier.keys:
            return
        self.kinds.add("patient")
        rows, matches = self._shared(self.test.patients, "patient")
        if 2 * (len(rows) - len(self._found)) > len(self.test.patients):
            self.notes.append(_OWN_NUMBERING.format(self.earlier.name))
        self._add("patient", rows, matches)

    def _find_texts(self, cells: dict[str, Keys]) -> None:
        texts, index, source = self.test.texts, self.earlier.texts, self.earlier.source
        if index is None or texts.is_empty():
            return
        self.kinds.add("text")
        distinct = self.test.distinct_texts["text"]
        copies = find_copies(distinct, index)
        copies = texts.join(copies.with_columns(text=distinct[copies["text"]]), on="text")
        if source:
            copies = copies.with_columns(match=source.distinct_texts["row"][copies["match"]])
            odds = copies["odds"].to_numpy()
            odds = odds + column_odds(odds, self._side_by_side(cells, copies["row"], copies["match"]))
            copies = copies.with_columns(stock=pl.col("stock") | pl.Series(odds < least_odds(odds, len(texts))))
        self._doubts[_STOCK_WORDING] = copies.filter("stock")["row"].to_numpy()
        copies = copies.filter(~pl.col("stock")).sort("similarity", "match", descending=True)
        self._add("text", copies["row"].to_numpy(), copies["match"].to_numpy(), copies["similarity"].round(3))

    def _side_by_side(
        self, cells: dict[str, Keys], rows: pl.Series, matches: pl.Series
    ) -> Iterator[tuple[NDArray[np.bool_], NDArray[np.bool_], float]]:
        for name, column in cells.items():
            if self.earlier.cells and self.test.content[name] not in self.test.prose:
                ours, theirs = column[rows.to_numpy()], self.earlier.cells[name][matches.to_numpy()]
                yield (ours != 0) & (theirs != 0), ours == theirs, self.earlier.bits[name]

    def _find_ids(self, cells: dict[str, Keys]) -> None:
        """Ids against ids; and where one set has no patients, its ids against the other's patients."""
        earlier, ids, patients = self.earlier, self.test.ids, self.test.patients
        pairings: list[tuple[pl.Series | None, str, Kind]] = [(ids, "id", "record")]
        if patients is None:
            pairings.append((ids, "patient", "patient"))
        elif "patient" not in earlier.keys:
            pairings.append((patients, "id", "patient"))
        for keys, role, kind in pairings:
            if keys is None or role not in earlier.keys:
                continue
            rows, matches = self._shared(keys, role)
            evident = telling(keys, rows, earlier.key_bits[role], earlier.cases)
            if earlier.cells:
                ours = {name: column[rows] for name, column in cells.items()}
                theirs = {name: earlier.cells[name][matches] for name in cells}
                evident = evident | agree(ours, theirs, earlier.bits, len(rows))
            if evident.any() or (kind == "record" and not len(rows) and not earlier.views):
                self.kinds.add(kind)
            self._add(kind, rows[evident], matches[evident])
            self._doubts.setdefault(_SHARED_IDS, rows[~evident])

    def _shared(self, keys: pl.Series, role: str) -> tuple[Rows, Rows]:
        rows, places = self.earlier.keys[role].find(self.earlier.hasher.cells(keys))
        return rows, self.earlier.keys[role].rows_at(places)
