import csv
import io
import json
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from konsilium import InputError
from konsilium.tables import delimited, json_lines, workbook
from konsilium.tables.decoding import decode
from konsilium.tables.reader import iter_tables, read_table

EXPECTED = ["id", "болен", "score"]


def saved(tmp_path, content, name="t.csv", encoding="utf-8"):
    path = tmp_path / name
    path.write_bytes(content.encode(encoding))
    return path


def values(table):
    return table.text("id").to_list(), table.booleans("болен").to_list(), table.numbers("score").to_list()


def book(tmp_path, **sheets):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    made.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


@pytest.mark.parametrize("hints", [EXPECTED, []])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize(
    "content",
    [
        "id,болен,score\n007,да,0.5\n8,нет,1.25\n",
        "id;болен;score\r\n007;да;0,5\r\n8;нет;1,25",
        "id\tболен\tscore\r007\tда\t0,5\r8\tнет\t1,25\r",
        "sep=;\nИспытание, этап 1;;\nДата:;01.02.2025;\n;;\n ID ;БОЛЕН; Score\n\n007 ; Да ;0,5\n;;\n8;НЕТ;1,25;;\n\n",
        'Отчёт\n\n"id", "болен", "score"\n"007", "да", "0,5"\n"8", "нет", "125%"\n',
        ",id,болен,score,\n0,007,да,0.5,\n1,8,нет,1.25,\n",
        "id,болен,score\n007,да,0.5\nid,болен,score\n8,нет,1.25\n",
        '{"id": "007", "болен": true, "score": 0.5}\n\n{"score": "1,25", "id": 8, "болен": "нет"}\n',
        '[{"id": "007", "болен": 1, "score": 0.5},\n {"id": 8, "болен": 0, "score": 1.25}]',
    ],
)
def test_every_spelling_gives_the_same_table(tmp_path, content, encoding, hints):
    table = read_table(saved(tmp_path, content, encoding=encoding), hints)
    assert values(table) == (["007", "8"], [True, False], [0.5, 1.25])


def test_workbook_parquet_and_frames_agree(tmp_path):
    rows = [["Испытание"], [], EXPECTED, ["007", True, 1e-17], [], [8, "нет", "0,30000000000000004"]]
    columns = {"id": ["007", "8"], "болен": [True, False], "score": [1e-17, 0.1 + 0.2]}
    pl.DataFrame(columns).write_parquet(tmp_path / "t.parquet")
    sources = [book(tmp_path, notes=[["see the next sheet"]], data=rows), tmp_path / "t.parquet"]
    for source in [*sources, pl.DataFrame(columns), pd.DataFrame(columns).set_index("id")]:
        assert values(read_table(source, EXPECTED)) == tuple(columns.values())
    assert read_table(sources[0], EXPECTED).rows.tolist() == [4, 6]


def test_rival_sheets_are_not_dropped_silently(tmp_path):
    path = book(tmp_path, May=[["id"], [1]], June=[["id"], [2]])
    with pytest.raises(InputError, match="May, June"):
        read_table(path, ["id"])
    assert read_table(f"{path}#June").text("id").to_list() == ["2"]


def test_a_cell_merged_downwards_fills_its_rows(tmp_path):
    path = book(tmp_path, data=[["case", "answer"], ["a", "x"], [None, "y"]])
    made = openpyxl.load_workbook(path)
    made.active.merge_cells("A2:A3")
    made.save(path)
    assert read_table(path).text("case").to_list() == ["a", "a"]


def test_a_note_keeps_its_leading_space_beside_quoted_ones(tmp_path):
    table = read_table(saved(tmp_path, 'id,text\n1, кашель\n2,"жар, озноб"\n'))
    assert table.raw_text("text").to_list() == [" кашель", "жар, озноб"]


def test_one_column_keeps_its_commas(tmp_path):
    assert read_table(saved(tmp_path, "score\n0,5\n0,7\n")).numbers("score").to_list() == [0.5, 0.7]
    assert read_table(saved(tmp_path, "text\nкашель, жар\nболь, зуд\n"), ["text"]).text("text")[1] == "боль, зуд"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,score\n1,0.5\n\n2,0,7\n", "t.csv, row 4: 3 cells under a header of 2"),
        ('id,score\n1,"0.5\n2,0.7\n3,0.1\n', "row 2: a double quote"),
        ('id,score\n1,"a\n2,0.7\n3,"b\n', "row 2: a double quote"),
        ("id,score\n1,0.5\n2,high\n3,inf\n", "row 3, column «score»: «high» is not a finite number.*Also rows 4"),
        ('id,score\n1,"1,234"\n2,900\n', "could be decimal or a thousands mark"),
        ('id,score\n9,"\n10,0.7\n11,"\n', "row 2: a double quote"),
        ("id,scoer\n1,2\n", "Did you mean «scoer»"),
        ("id,score,score\n1,2,3\n", "several columns"),
        ("", "no header"),
        ("1,2\n3,4\n", "no header"),
        ('{"score": 1}\n{"score": \n', "row 2: not a JSON object"),
        ('{"score": ' + "[" * 100_000, "row 1: not a JSON object"),
        ('{"score": "\\ud800"}', "row 1: not a JSON object"),
        ("PK\x03\x04 and no more", "damaged"),
        ("PAR1 and no more", "damaged"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_names_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(tmp_path, content), ["id", "score"]).numbers("score")


def test_a_tolerant_read_keeps_bad_rows_with_their_reason(tmp_path):
    table = read_table(saved(tmp_path, '{"id": 1}\nnonsense\n{"id": 3}\n'), tolerant=True)
    assert table.text("id").to_list() == ["1", None, "3"]
    assert list(table.faults) == [2]


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2000)
    with pytest.raises(InputError, match="unpacks"):
        read_table(tmp_path / "t.xlsx")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "utf-16"])
def test_russian_may_begin_far_into_the_file(tmp_path, encoding):
    path = saved(tmp_path, "id,word\n" + "1,plain\n" * 100_000 + "2,да\n", encoding=encoding)
    assert read_table(path).text("word")[-1] == "да"


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("1 234,5", 1234.5),
        ("1\xa0234", 1234),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1,234,567", 1234567),
        ("−0,5", -0.5),
        ("7 %", 0.07),
        ("1,5E-03", 0.0015),
        ("0,125", 0.125),
        ("NA", None),
        ("nan", None),
    ],
)
def test_numbers(cell, number):
    assert read_table(pl.DataFrame({"x": [cell, "1"]})).numbers("x").to_list() == [number, 1]


def test_single_precision_scores_keep_their_written_value():
    assert read_table(pl.DataFrame({"x": [0.7]}, {"x": pl.Float32})).numbers("x")[0] == 0.7


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-05",
        "05.03.2025",
        "5.3.25",
        "2025/03/05",
        "20250305",
        "5 марта 2025 г.",
        "«5» мар. 2025",
        "45721",
        "05-Mar-2025",
        "March 5, 2025",
        "05.03.2025 0:00",
        "2025-03-05T00:00:00+03:00",
    ],
)
def test_dates(cell):
    assert read_table(pl.DataFrame({"d": [cell]})).dates("d")[0] == datetime(2025, 3, 5)


def test_slashed_dates_need_a_cell_that_shows_the_order():
    def first(*cells):
        return read_table(pl.DataFrame({"d": cells})).dates("d")[0]

    assert first("01/02/2024", "13/02/2024") == datetime(2024, 2, 1)
    assert first("01/02/2024", "02/13/2024") == datetime(2024, 1, 2)
    for cells in [("01/02/2024",), ("01/02/2024", "13/02/2024", "02/13/2024")]:
        with pytest.raises(InputError, match="day or with the month"):
            first(*cells)
    with pytest.raises(InputError, match="not a date"):
        first("31.02.2024")


def test_lists():
    table = read_table(pl.DataFrame({"x": ['["a", "b"]', "['a', 'b']", "[?] a", None], "id": range(4)}))
    assert table.lists("x") == [["a", "b"], ["a", "b"], ["[?] a"], []]
    assert read_table(pl.DataFrame({"x": [["a", "б"]]})).lists("x") == [["a", "б"]]


@given(
    st.lists(st.text('аб ,;"\n\t1', min_size=1).map(lambda text: "я" + text), min_size=1, max_size=30),
    st.sampled_from(",;\t"),
    st.sampled_from(["csv", "jsonl"]),
)
def test_pieces_hold_every_cell_that_was_written(tmp_path_factory, cells, separator, kind):
    text = io.StringIO()
    if kind == "csv":
        csv.writer(text, delimiter=separator).writerows([("id", "text"), *enumerate(cells)])
    else:
        text.writelines(json.dumps({"id": n, "text": cell}) + "\n" for n, cell in enumerate(cells))
    path = saved(tmp_path_factory.mktemp("pieces"), text.getvalue())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "PIECE_CHARACTERS", 60)
        patch.setattr(json_lines, "PIECE_CHARACTERS", 60)
        pieces = list(iter_tables(path, ["id", "text"]))
    assert [cell for piece in pieces for cell in piece.raw_text("text")] == cells


@given(st.text("данетДАНЕТёЁ№«»—;,01 \n", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_taken_for_a_code_page(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_number_without_its_percent_sign_is_not_a_hundred_times_larger():
    assert read_table(pl.DataFrame({"x": ["45%", "0,45", "0"]})).numbers("x").to_list() == [0.45, 0.45, 0]
    with pytest.raises(InputError, match="row 2, column «x»: «45» has no percent sign"):
        read_table(pl.DataFrame({"x": ["45%", "45"]})).numbers("x")


@pytest.mark.parametrize("cell", ["['a' \"b's\"]", "['a'\n \"b's\"]", "('a', \"b's\")", '["a", "b\\u0027s"]'])
def test_a_list_as_python_or_numpy_prints_it(cell):
    assert read_table(pl.DataFrame({"x": [cell]})).lists("x") == [["a", "b's"]]


@pytest.mark.parametrize(
    ("far", "span"), [("ZZ5000", "5,000 rows and 702"), ("XFD1048576", "1,048,576 rows and 16,384")]
)
def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded(tmp_path, monkeypatch, far, span):
    book = openpyxl.Workbook()
    book.active.append(["id", "score"])
    book.active[far].number_format = "0.00"
    book.save(tmp_path / "formatted.xlsx")
    assert read_table(tmp_path / "formatted.xlsx", ["id"]).columns == ["id", "score"]
    book.active[far] = " "
    book.save(tmp_path / "t.xlsx")
    monkeypatch.delattr(workbook, "CalamineWorkbook")
    with pytest.raises(InputError, match=f"«Sheet» has a cell far from its table, and so spans {span}"):
        read_table(tmp_path / "t.xlsx", ["id"])


def test_a_stray_cell_on_another_sheet_does_not_bar_the_named_one(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "score"])
    book.create_sheet("Draft")["XFD1048576"] = "x"
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx", ["id"], "Sheet").columns == ["id", "score"]


def saved_as_ods(path, rows):
    """Each row is its cells and how many times it stands; a number in place of a cell is a run of empty ones."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )

    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell table:number-columns-repeated="{value}"/>'
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'

    body = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(map(cell, cells))}</table:table-row>'
        for cells, times in rows
    )
    sheet = f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>",
        )
    return path


def test_open_document_sheets(tmp_path, monkeypatch):
    rows = [(["id", "text", 16_000], 1), (["007", "да"], 1), ([16_384], 1_000_000)]
    assert read_table(saved_as_ods(tmp_path / "t.ods", rows), ["id"]).frame.rows() == [("007", "да")]
    monkeypatch.delattr(workbook, "CalamineWorkbook")
    with pytest.raises(InputError, match="spans 1,000,003 rows and 51 columns"):
        read_table(saved_as_ods(tmp_path / "far.ods", [*rows, ([50, "x"], 1)]), ["id"])


def test_json_rows_with_no_keys_in_common_are_refused(tmp_path):
    path = saved(tmp_path, "".join(f'{{"k{number}": 1}}\n' for number in range(2000)), "t.jsonl")
    with pytest.raises(InputError, match="almost no keys in common"):
        read_table(path)


def test_an_empty_file_is_called_empty_and_not_short_of_a_column(tmp_path):
    (path := tmp_path / "empty.jsonl").touch()
    with pytest.raises(InputError, match="there are no rows"):
        read_table(path).column("id")
