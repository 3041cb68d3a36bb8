import csv

import openpyxl
import polars as pl
import pytest

from konsilium import InputError
from konsilium.tables.reader import read_table
from konsilium.tables.writer import SUFFIXES, write_table

TEXTS = ["=1+1", "{=1+1}", "- кашель", "@x", "http://example.org", "007", 'a,"b"\nc']


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_what_is_written_reads_back(tmp_path, suffix):
    frame = pl.DataFrame({"=text": TEXTS, "number": [-0.125] * len(TEXTS), "list": [["а", "b"]] * len(TEXTS)})
    write_table(frame, tmp_path / f"t{suffix}")
    table = read_table(tmp_path / f"t{suffix}")
    assert table.text("=text").to_list() == TEXTS
    assert (table.numbers("number")[0], table.lists("list")[0]) == (-0.125, ["а", "b"])


def test_text_is_no_formula_in_a_spreadsheet(tmp_path):
    frame = pl.DataFrame({"=text": TEXTS})
    write_table(frame, tmp_path / "t.xlsx")
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"]} == {"s"}
    write_table(frame, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not [row for row in csv.reader(file) if row[0][0] in "=+-@"]


def test_a_cell_too_long_for_a_sheet_is_not_cut(tmp_path):
    with pytest.raises(InputError, match="32,767"):
        write_table(pl.DataFrame({"text": ["я" * 40_000]}), tmp_path / "t.xlsx")
