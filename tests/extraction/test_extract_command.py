import json

import polars as pl
import pytest

from konsilium.extraction import extractor as pipeline
from konsilium.extraction.running import extract, extract_notes
from konsilium.extraction.sources import SourceNote, read_notes


def lines(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_bad_record_is_reported_and_the_rest_go_on(run, tmp_path):
    table = tmp_path / "notes.jsonl"
    table.write_text('{"id": 1, "text": " Кашель"}\n{oops\n{"id": 3}\n{"id": 4, "text": "ЧСС 70"}\n', "utf-8")
    done = run("extract", table, "--json")
    first, broken, blank, last = lines(done)
    assert (first["id"], first["features"][0]["start"], last["features"][0]["value"]) == ("1", 1, 70)
    assert broken["features"] == blank["features"] == []
    assert "row 2" in broken["error"]
    assert "row 3" in done.stderr


def test_standard_input_is_a_note_or_a_table(run):
    assert "cough                    absent" in run("extract", input="Кашля нет").stdout
    assert [line["id"] for line in lines(run("extract", "--json", input="id;text\nа;Зуд\nб;Рвота\n"))] == ["а", "б"]


def test_a_missing_column_is_bad_input(run, tmp_path):
    table = tmp_path / "notes.csv"
    table.write_text("id,txt\n1,Кашель\n", "utf-8")
    done = run("extract", table)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean «txt»" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251"])
def test_a_text_file_keeps_its_line_ends(tmp_path, encoding):
    text = "Жалобы: слабость, кашель.\r\nАД 110/70\r\n"
    path = tmp_path / "note.txt"
    path.write_bytes(text.encode(encoding))
    assert list(read_notes(path)) == [SourceNote("note.txt", text)]


def test_other_columns_give_the_context_of_a_record():
    frame = pl.DataFrame({"Текст": ["а", "б"], "Пол": ["Ж", "кто"], "Дата": ["05.03.2024", None]})
    good, bad = read_notes(frame)
    assert (good.context.sex, str(good.context.date), good.error) == ("female", "2024-03-05", None)
    assert "column «Пол»" in bad.error


def test_a_text_over_the_limit_is_one_bad_record(extractor, monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_TEXT_CHARACTERS", 10)
    long, short = extract_notes([SourceNote("1", "кашель " * 5), SourceNote("2", "кашель")], extractor)
    assert "longer than" in long.error
    assert len(short.features) == 1


def test_a_data_frame_in_and_out():
    frame = extract(pl.DataFrame({"id": ["a"], "text": ["Кашель, вес 70 кг"]})).to_frame()
    assert frame.select("id", "feature", "number").rows() == [("a", "cough", None), ("a", "weight", 70)]
