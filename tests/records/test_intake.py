import json
from datetime import date

import polars as pl
import pytest
from sqlalchemy import select

from konsilium.errors import InputError
from konsilium.records.intake import ingest
from konsilium.records.profiles import read_profile
from konsilium.records.sources import Upload
from konsilium.storage.database import using
from konsilium.storage.record_tables import records, rejections
from konsilium.tables.writer import write_table


def stored(database, table=records):
    with using(database) as opened, opened.read() as connection:
        return connection.execute(select(table)).all()


def test_a_row_is_kept_as_it_came(database, table):
    text = "  Кашель\r\nи\0 жар.  "
    ingest(table({"text": text, "глюкоза": "5,50"}), database)
    (row,) = stored(database)
    cells = {"id": "r1", "date": "2024-01-01", "patient": "p", "sex": "м", "age": "50", "text": text, "глюкоза": "5,50"}
    assert json.loads(row.content) == cells
    assert (row.sex, row.age, len(row.text)) == ("male", 50, len(text))


def test_sending_again_changes_nothing_and_a_correction_is_a_version(database, table):
    assert ingest(table("Кашель.", "Жар."), database).accepted == 2
    before = stored(database)
    again = ingest(table("Кашель.", "Жар."), database)
    assert (again.accepted, again.duplicates, stored(database)) == (0, 2, before)

    corrected = ingest(table("Кашля нет."), database)
    assert (corrected.accepted, corrected.corrected) == (1, 1)
    assert ingest(table("Кашель."), database).duplicates == 1
    assert stored(database)[:2] == before
    assert [(each.text, each.version) for each in read_profile("p", database).records] == [
        ("Кашля нет.", 2),
        ("Жар.", 1),
    ]


def test_a_record_is_the_same_in_any_kind_of_table(db, table, tmp_path):
    ingest(table("Кашель."), db)
    typed = table("Кашель.").with_columns(date=date(2024, 1, 1), age=50, sex=pl.lit("Male"))
    for name in ("a.xlsx", "a.parquet", "a.jsonl", "a.tsv"):
        write_table(typed, tmp_path / name)
        assert ingest(tmp_path / name, db).duplicates == 1
    russian = "Выгрузка за январь\n\nИД;Пациент;Дата;Пол;Возраст;Текст\nr1;p;01.01.2024;Муж.;50 лет;Кашель.\n"
    assert ingest(Upload("a.csv", russian.encode("cp1251")), db).duplicates == 1


@pytest.mark.parametrize(
    "change, kind, word",
    [
        ({"sex": None}, "incomplete", "sex"),
        ({"sex": "неизвестно"}, "incomplete", "sex"),
        ({"age": None}, "incomplete", "age"),
        ({"age": "пожилой"}, "incomplete", "age"),
        ({"date": "вчера"}, "incomplete", "date"),
        ({"date": "01/02/2024"}, "incomplete", "ambiguous"),
        ({"patient": None}, "incomplete", "patient"),
        *(({"patient": cell}, "incomplete", "patient") for cell in ("#Н/Д", "NULL", "-", "#REF!", "1,23457E+15")),
        ({"age": "-1"}, "impossible", "age"),
        ({"age": "300"}, "impossible", "age"),
        ({"birth_date": "2025-01-01"}, "impossible", "age"),
        ({"patient": "x" * 301}, "unreadable", "300"),
    ],
)
def test_an_incomplete_record_is_not_registered(db, table, change, kind, word):
    result = ingest(table(change, {}), db)
    (rejection,) = result.rejected
    assert (rejection.id, rejection.kind, result.accepted) == ("r1", kind, 1)
    assert word in rejection.reason


def test_ages_as_people_write_them(db, table):
    ages = [{"age": "1 г. 6 мес."}, {"age": "0"}, {"age": "2,5"}, {"age": None, "birth_date": "1970"}]
    ingest(table(*({**age, "patient": str(n)} for n, age in enumerate(ages))), db)
    assert [row.age for row in stored(db)] == [1.5, 0, 2.5, 53]


def test_sex_as_0_and_1_is_not_guessed(db, table):
    assert ingest(table({"sex": "0"}, {"sex": "1"}), db).accepted == 0
    assert ingest(table({"sex": "1"}, {"sex": "2", "patient": "q"}), db).accepted == 2
    assert [row.sex for row in stored(db)] == ["male", "female"]


@pytest.mark.parametrize(
    "change, secret, place",
    [
        ({"text": "Осмотрен Гребенщиков А.А."}, "Гребенщиков", "column «text», characters 10–25"),
        ({"patient": "112-233-445 95"}, "112-233", "the patient's id"),
        ({"patient": "11223344595"}, "11223344595", "the patient's id"),
        ({"patient": "Гребенщиков_АА"}, "Гребенщиков", "the patient's id"),
        ({"id": "Гребенщиков 2024"}, "Гребенщиков", "the record's id"),
        ({"Фамилия": "Штык"}, "Штык", "column «Фамилия»"),
        ({"телефон": "55-01-23"}, "55-01-23", "column «телефон»"),
        ({"примечание": "писать на shtyk@example.org"}, "shtyk", "column «примечание»"),
        ({"supplier": "Гребенщиков Антон"}, "Гребенщиков", "column «supplier»"),
    ],
)
def test_an_identifier_reaches_neither_database_nor_report(db, table, change, secret, place):
    result = ingest(table(change), db)
    (rejection,) = result.rejected
    assert rejection.kind == "identifier" and place in rejection.reason
    assert secret not in repr(result) + rejection.reason.ru
    assert not any(secret.encode() in file.read_bytes() for file in db.parent.iterdir())


def test_a_file_s_name_is_withheld_when_it_names_a_person(db):
    result = ingest([Upload("Гребенщиков_А_А.xml", b"<a"), Upload("report.xml", b"<a")], db)
    assert [rejection.place for rejection in result.rejected] == ["file no. 1", "report.xml"]


def test_long_numeric_ids_are_not_taken_for_documents(db, table):
    assert ingest(table({"id": "89161234567", "patient": "9000000001"}, {"id": "1" * 16}), db).accepted == 2


def test_a_rejection_is_noted_once(database, table):
    for _ in range(2):
        ingest(table({"sex": None}, {"id": None}), database)
    assert len(stored(database, rejections)) == 2


def test_suppliers_have_their_own_record_ids_and_share_patients(database, table):
    ingest(table("Кашель."), database, supplier="A")
    assert ingest(table("Жар."), database, supplier="B").corrected == 0
    assert len(read_profile("p", database).records) == 2
    (stranger,) = ingest(table({"sex": "ж"}), database, supplier="C").rejected
    assert stranger.kind == "other_patient"


def test_a_reused_id_does_not_hide_another_patient_s_record(db, table):
    ingest(table("Кашель."), db)
    assert ingest(table({"patient": "q", "text": "Жар."}), db).rejected[0].kind == "other_patient"
    assert len(read_profile("p", db).records) == 1

    assert ingest(table({"patient": "q", "text": "Кашель."}), db).corrected == 1
    assert (len(read_profile("p", db).records), len(read_profile("q", db).records)) == (0, 1)


def test_columns_of_sections_join_the_text(db, table):
    ingest(table({"text": None, "Жалобы": "кашель", "Анамнез": "болеет три дня"}), db)
    assert stored(db)[0].text == "Жалобы: кашель\nАнамнез: болеет три дня"


def test_notes_under_an_unknown_heading_are_not_silently_left_unread(db, table):
    notes = table("Жалобы на сухой кашель, головную боль, слабость после нагрузки и плохой сон.")
    with pytest.raises(InputError, match="«протокол» seems to hold the notes"):
        ingest(notes.rename({"text": "протокол"}), db)
    assert ingest(table({"глюкоза": "5,1"}).drop("text"), db).accepted == 1


def test_one_broken_row_does_not_stop_the_rest(db):
    good = json.dumps({"id": 1, "patient": 7, "date": "2024-01-01", "sex": "f", "age": 30, "text": "Жар."})
    result = ingest(Upload("a.jsonl", f"{good}\n{'[' * 100_000}\n".encode()), db)
    assert (result.accepted, result.rejected[0].place) == (1, "a.jsonl, row 2")


def test_a_missing_file_or_column_is_bad_input(db, table, tmp_path):
    with pytest.raises(InputError, match="no such file"):
        ingest([table("Жар."), tmp_path / "absent.csv"], db)
    assert not db.exists()
    with pytest.raises(InputError, match="no column «patient»"):
        ingest(table("Жар.").drop("patient"), db)


def test_a_table_without_a_header_does_not_echo_its_first_row(db):
    upload = Upload("a.csv", "1,p,2024-01-01,м,50,Гребенщиков А.А.\n2,p,2024-01-02,м,50,Жар\n".encode())
    (rejection,) = ingest(upload, db).rejected
    assert "needs a header" in rejection.reason and "Гребенщиков" not in rejection.reason


def test_an_oversized_record_is_refused(db, table):
    assert "20 MB" in ingest(table("кашель " * 1_700_000), db).rejected[0].reason


def test_the_same_words_on_another_day_do_not_move_a_record(table, database):
    ingest(table({"patient": "a"}), database)
    result = ingest(table({"patient": "b", "date": "2024-05-01"}), database)
    assert [rejection.kind for rejection in result.rejected] == ["other_patient"]
    assert ingest(table({"patient": "b"}), database).corrected == 1


def test_a_long_table_s_identifiers_stay_with_their_rows(db, table, tmp_path, monkeypatch):
    monkeypatch.setattr("konsilium.tables.reader._PARQUET_PIECE_ROWS", 2)
    notes = ["Звонить +7 916 555-01-23." if number in (2, 7, 11) else "Кашель." for number in range(1, 12)]
    table(*notes).write_parquet(tmp_path / "long.parquet")
    result = ingest(tmp_path / "long.parquet", db)
    assert (result.accepted, [rejection.id for rejection in result.rejected]) == (8, ["r2", "r7", "r11"])
