import hmac
import stat

import polars as pl
import pytest

from konsilium.errors import InputError
from konsilium.records.deidentification import deidentify
from konsilium.records.formats.table_masking import mask_table
from konsilium.records.intake import ingest
from konsilium.records.masking import new_key
from konsilium.tables.reader import read_table
from konsilium.tables.writer import write_table


@pytest.fixture
def key(tmp_path):
    new_key(tmp_path / "key")
    return tmp_path / "key"


def test_a_table_passes_intake_and_keeps_its_medicine(examples, key, tmp_path, db):
    result = deidentify(examples / "records_identified.csv", tmp_path / "clean.csv", key)
    assert result.masked == {"name": 3, "phone": 1, "address": 1, "snils": 1, "email": 1}
    clean = pl.read_csv(tmp_path / "clean.csv")
    assert clean["text"][0] == "Пациент [ИМЯ] жалуется на одышку. АД 150/95. Проживает: [АДРЕС]."
    assert clean["patient"][0] == "x" + hmac.digest(key.read_bytes().strip(), b"4417", "sha256").hex()[:23]
    assert ingest(tmp_path / "clean.csv", db).accepted == 2


def test_a_spreadsheet_s_spelling_neither_splits_nor_joins_patients(table, masker):
    rows = table(*({"patient": cell} for cell in ("4417", "4417.0", "#N/A", "4.417E+15")))
    assert mask_table(read_table(rows), masker)["patient"].to_list() == [masker.pseudonym("4417")] * 2 + [None] * 2


def test_one_patient_has_one_pseudonym_in_all_formats_and_runs(examples, key, tmp_path, db):
    sources = [examples / name for name in ("records_notes.csv", "records_semd.xml", "records_fhir.json")]
    deidentify(sources, tmp_path / "first", key)
    result = ingest(tmp_path / "first", db)
    assert (result.accepted, len(result.patients)) == (12, 3)
    deidentify(sources, tmp_path / "second", key)
    assert ingest(tmp_path / "second", db).duplicates == 12

    new_key(tmp_path / "other")
    deidentify(sources, tmp_path / "third", tmp_path / "other")
    assert set(ingest(tmp_path / "third", db).patients).isdisjoint(result.patients)


def test_a_record_s_own_name_is_masked_where_rules_would_miss_it(table, key, tmp_path):
    write_table(table({"ФИО": "Штык Ян", "text": "Штыку назначен покой.", "полис": "ОМС"}), tmp_path / "Штык Я.Я.xlsx")
    (written,) = deidentify(tmp_path / "Штык Я.Я.xlsx", tmp_path / "out", key).written
    assert "Штык" not in written.name
    assert pl.read_excel(written, engine="openpyxl").select("text", "полис").row(0) == ("[ИМЯ] назначен покой.", "ОМС")


def test_a_placeholder_for_a_name_masks_nothing(masker):
    masker.expect_names(["Нет", "Пациент 12"])
    assert masker.mask("Пациент спит. Нет кашля.") == "Пациент спит. Нет кашля."


def test_an_unreadable_document_is_reported_and_not_copied(key, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.xml").write_text("<ClinicalDocument>")
    (tmp_path / "in" / "scan.pdf").write_text("")
    result = deidentify(tmp_path / "in", tmp_path / "out", key)
    assert (result.written, [name for name, _ in result.failed], result.skipped) == ((), ["a.xml"], 1)


def test_keys_and_originals_are_protected(examples, key, tmp_path):
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    source = examples / "records_notes.csv"
    with pytest.raises(InputError, match="already exists"):
        new_key(key)
    with pytest.raises(InputError, match="no such key"):
        deidentify(source, tmp_path / "out", tmp_path / "misspelt")
    with pytest.raises(InputError, match="apart"):
        deidentify(source, tmp_path, key)
    key.write_text("1234")
    with pytest.raises(InputError, match="guessed"):
        deidentify(source, tmp_path / "out", key)


@pytest.mark.parametrize(
    "column, cell, innocent",
    [
        ("Врач", "Шмидт", "участковый терапевт"),
        ("patient", "Шмидт", "Контроль"),
        ("patient", "ivanov_ii", "case_one"),
        ("Сотовый", "23-45-67", "нет"),
        ("Место жительства", "Садовая 5", "Тверь"),
    ],
)
def test_a_bare_value_in_a_telling_column(table, db, masker, column, cell, innocent):
    rows = table({column: cell}, {column: innocent})
    assert [(each.id, each.kind) for each in ingest(rows, db).rejected] == [("r1", "identifier")]
    assert ingest(mask_table(read_table(rows), masker), db).accepted == 2
