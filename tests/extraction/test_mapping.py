import csv
import tomllib

import pytest

from konsilium.errors import InputError
from konsilium.extraction.extractor import Extractor
from konsilium.extraction.feature import Entry, RecordContext
from konsilium.extraction.rules import DATA


def mapped(extractor, **record):
    found = extractor.extract("", RecordContext(**record))
    return [
        (each.feature, each.flag or (each.code if each.feature in ("diagnosis", "drug") else each.value))
        for each in found
        if each.method == "mapping"
    ]


@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        ("temperature", "36,6", [("temperature", 36.6)]),
        ("Systolic BP", 140, [("systolic_bp", 140)]),
        ("АД", "120/80", [("systolic_bp", 120), ("diastolic_bp", 80)]),
        ("Гемоглобин, г/дл", "13,5", [("hemoglobin", 135)]),
        ("Холестерин общий (мг/дл)", "200", [("cholesterol_total", 5.172)]),
        ("Рост, м", "1,8", [("height", 180)]),
        ("Вес", "70", [("weight", 70)]),
        ("Лейкоциты", "6,1", [("wbc", 6.1)]),
        ("Нейтрофилы, %", "61", [("neutrophils_percent", 61)]),
        ("Нейтрофилы, 10^9/л", "3,2", [("neutrophils", 3.2)]),
        ("glucose", "90 мг/дл", [("glucose", 4.995)]),
        ("bmi", "24.691358024691358", [("bmi", 24.691358024691358)]),
        ("СРБ", "отриц.", [("crp", "negative")]),
        ("prolactin", "300", [("prolactin", 300)]),
        ("Пролактин", "14", [("prolactin_flagged", "unknown_unit")]),
        ("glucose", "NA", []),
        ("glucose", "900", [("glucose_flagged", "implausible")]),
        ("glucose", "-5", [("glucose_flagged", "implausible")]),
        ("glucose", "гемолиз", [("glucose_flagged", "unreadable")]),
        ("glucose", "inf", [("glucose_flagged", "unreadable")]),
        ("Глюкоза, г/л", "1", [("glucose_flagged", "unknown_unit")]),
        ("Курение", "да", [("smoking", True)]),
        ("smoking", "0", [("smoking", False)]),
        ("smoking", "2", [("smoking_flagged", "unreadable")]),
        ("Курение (отец)", "да", []),
        ("Гемоглобин матери", "120", []),
        ("Лейкоциты в моче", "5", []),
        ("family_diabetes", "none", [("family_diabetes", "none")]),
        ("МКБ-10", "I10; Е11,9", [("diagnosis", "I10"), ("diagnosis", "E11.9")]),
        ("Диагноз", "острый цистит", [("diagnosis", "N30.0")]),
        ("Диагноз", "ъъъ", [("diagnosis_flagged", "unreadable")]),
        ("Препараты", "конкор 5 мг, эналаприл", [("drug", "C07AB07"), ("drug", "C09AA02")]),
        ("atc", "B01AF01", [("drug", "B01AF01")]),
        ("Дата выписки", "09.02.2024", [("discharge_date", "2024-02-09")]),
        ("admission_time", "9:05", [("admission_time", "09:05")]),
        ("Исход", "Улучшение", [("outcome", "improved")]),
        ("отделение", "5", []),
    ],
)
def test_columns(extractor, column, cell, expected):
    assert mapped(extractor, fields={column: cell}) == expected


def test_a_column_named_as_a_concept_is_a_diagnosis(extractor):
    (found,) = extractor.extract("", RecordContext(fields={"atrial_fibrillation": "нет"}))
    assert (found.feature, found.code[:3], found.assertion) == ("diagnosis", "I48", "absent")


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (Entry("loinc", "2160-0", 1.0, "mg/dl"), [("creatinine", 88.42)]),
        (Entry("loinc", "2160-0", 1.0), [("creatinine", 88.42)]),
        (Entry("loinc", "8867-4", 70.0, "{beats}/min"), [("heart_rate", 70)]),
        (Entry("loinc", "6690-2", 6.5, "10*3/uL"), [("wbc", 6.5)]),
        (Entry("loinc", "8310-5", 98.6, "[degF]"), [("temperature_flagged", "unknown_unit")]),
        (Entry("nsi-vital", "50", 72000.0, "гр."), [("weight", 72)]),
        (Entry("nsi-vital", "3", 130.0, "мм рт.ст."), [("systolic_bp", 130)]),
        (Entry("nsi-lab", "1017128", 140.0, "g/l"), [("hemoglobin", 140)]),
        (Entry("1.2.3", "77", 4.1, "ммоль/л", display="Калий"), [("potassium", 4.1)]),
        (Entry("1.2.3", "78", 4.1, display="Неизвестный тест"), []),
        (Entry("icd10", "J45.0", role="diagnosis"), [("diagnosis", "J45.0")]),
        (Entry("snomed", "1", display="острый цистит", role="diagnosis"), [("diagnosis", "N30.0")]),
        (Entry("esklp", "21.20", display="ВАРФАРИН таблетки", role="drug"), [("drug", "B01AA03")]),
    ],
)
def test_entries(extractor, entry, expected):
    assert mapped(extractor, entries=[entry]) == expected


def test_an_entry_keeps_its_context(extractor):
    entry = Entry(
        "icd10", "I21", None, None, "2020-03", None, "diagnosis", "possible", "family", True, {"role": "main"}
    )
    (found,) = extractor.extract("", RecordContext(entries=[entry]))
    assert (found.date, found.assertion, found.subject, found.past) == ("2020-03", "possible", "family", True)
    assert found.details["role"] == "main"


def test_a_suppliers_file(tmp_path):
    path = tmp_path / "clinic.toml"
    path.write_text(
        """
        supplier = "clinic"
        [fields]
        GLU = { feature = "glucose", unit = "mg/dL" }
        SMK = { feature = "smoking", values = { 1 = false, 2 = true } }
        WARD = { feature = "ward", type = "category", kind = "visit" }
        [codes."1.2.3"]
        K7 = "potassium"
        """
    )
    extractor = Extractor(mappings=[path])
    record = {"fields": {"GLU": "100", "SMK": "1", "WARD": "5"}, "entries": [Entry("1.2.3", "K7", 4.0)]}
    assert mapped(extractor, supplier="Clinic", **record) == [
        ("glucose", 5.55),
        ("smoking", False),
        ("ward", "5"),
        ("potassium", 4),
    ]
    assert mapped(extractor, supplier="clinic", fields={"SMK": "0"}) == [("smoking_flagged", "unreadable")]
    assert mapped(extractor, supplier="other", fields={"SMK": "1"}) == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('A = "glucos"', "Did you mean «glucose»"),
        ('A = { feature = "glucose", unit = "kg" }', "no conversion from «kg»"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, line, message):
    path = tmp_path / "bad.toml"
    path.write_text(f"[fields]\n{line}")
    with pytest.raises(InputError, match=message):
        Extractor(mappings=[path])


def test_the_builtin_file_passes_a_suppliers_checks():
    assert mapped(Extractor(mappings=[DATA / "mapping.toml"]), fields={"hr": "70"}) == [("heart_rate", 70)]


def test_laboratory_codes_agree_with_the_ministrys(extractor, corpora):
    with (corpora / "nsi" / "lab_tests_fsli.csv").open(encoding="utf-8") as file:
        loinc_by_id = {row["ID"]: row["LOINC"] for row in csv.DictReader(file)}
    tests = [rule for rule in extractor.rules.measurements.values() if rule.kind == "laboratory"]
    assert sum(rule.code in loinc_by_id.values() for rule in tests) >= 150
    for code in tomllib.loads((DATA / "mapping.toml").read_text("utf-8"))["codes"]["nsi-lab"]:
        by_id, by_loinc = Entry("nsi-lab", code, 1.0), Entry("loinc", loinc_by_id[code], 1.0)
        assert mapped(extractor, entries=[by_id]) == mapped(extractor, entries=[by_loinc]) != []
