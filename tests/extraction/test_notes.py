"""Whole notes: traps, sections, dates and diagnoses."""

import datetime
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konsilium.extraction.dates import find_dates
from konsilium.extraction.feature import Feature

TRAPS = [json.loads(line) for line in (Path(__file__).parent / "data/traps.jsonl").read_text("utf-8").splitlines()]
FINDINGS = {name for trap in TRAPS for name, _ in trap["findings"]}
NUMBERS = {name for trap in TRAPS for name, _ in trap["numbers"]}
PIECES = ["боль", "в спине", "нет", "АД", "120/80", "Hb", "9,5", "Диагноз:", "гастрит", "ОАМ", "01.02.24", *"\n,.(/-"]


def labels(features, numbers, findings):
    own = [found for found in features if found.subject == "patient" and found.start is not None]
    return (
        {(found.feature, round(found.value, 2)) for found in own if found.feature in numbers},
        {(found.feature, found.assertion) for found in own if found.feature in findings},
    )


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap["kind"])
def test_trap(extractor, trap):
    expected = set(map(tuple, trap["numbers"])), set(map(tuple, trap["findings"]))
    assert labels(extractor.extract(trap["text"]), NUMBERS, FINDINGS) == expected


@pytest.mark.parametrize(("side", "key", "floor"), [(0, "numbers", 0.95), (1, "findings", 0.92)])
def test_real_notes(extractor, corpora, side, key, floor):
    rows = [json.loads(line) for line in (corpora / "notes/labelled.jsonl").open(encoding="utf-8")]
    names = [{name for row in rows for name, _ in row[kind]} for kind in ("numbers", "findings")]
    pairs = [(set(map(tuple, row[key])), labels(extractor.extract(row["text"]), *names)[side]) for row in rows]
    assert 2 * sum(len(true & found) for true, found in pairs) / sum(len(a) + len(b) for a, b in pairs) >= floor


@given(pieces=st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25))
def test_any_text_gives_ordered_spans_inside_it_that_survive_json(extractor, pieces):
    text = " ".join(pieces)
    features = [found for found in extractor.extract(text) if found.start is not None]
    assert all(0 <= found.start < found.end <= len(text) for found in features)
    assert [found.start for found in features] == sorted(found.start for found in features)
    assert [Feature(**json.loads(json.dumps(found.to_json()))) for found in features] == features


def test_sections(extractor):
    text = (
        "ЖАЛОБЫ\nкашель\nАнамнез заболевания: была рвота. ЭКГ: ЧСС 70\nранее изжога\n"
        "Объективно: отёки.\nРекомендации:\nУЗИ при болях в животе\nвес 70 кг"
    )
    sections = {found.feature: found.section for found in extractor.extract(text)}
    assert sections == {
        "cough": "complaints",
        "vomiting": "history",
        "heart_rate": "ecg",
        "heartburn": "history",
        "edema": "examination",
    }


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("от 5.03.2024г, 06/03/24 и 2024-03-07", ["2024-03-05", "2024-03-06", "2024-03-07"]),
        ("8 марта 2024, в мае 2023 г., 04.2022, в 2021 году", ["2024-03-08", "2023-05", "2022-04", "2021"]),
        ("родился 01.02.55", ["1955-02-01"]),
        ("31.02.2024, ад 120/80, вес 2000 г, с 2000 мг", []),
    ],
)
def test_dates(text, dates):
    assert [iso for _, _, iso in find_dates(text, datetime.date(2025, 1, 1))] == dates


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("ОАК от 01.02.2024: Hb 100. СОЭ 30. ОАК от 01.03.2024: Hb 120", ["2024-02-01", "2024-02-01", "2024-03-01"]),
        ("Hb 100 (01.02.2024), Hb 120 (01.03.2024)", ["2024-02-01", "2024-03-01"]),
        ("Глюкоза от 03.04.2024 6,1", ["2024-04-03"]),
        ("В 2019 году была рвота. Вес 60 кг", ["2019", None]),
        ("Дата Hb СОЭ\n01.02.2024 110 30\n15.02.2024 121 12", ["2024-02-01"] * 2 + ["2024-02-15"] * 2),
    ],
)
def test_a_feature_takes_the_date_written_for_it(extractor, text, dates):
    assert [found.date for found in extractor.extract(text)] == dates


def diagnoses(extractor, text):
    return [found for found in extractor.extract(text) if found.feature == "diagnosis"]


def test_an_abbreviation_is_read_by_its_section(extractor):
    features = extractor.extract("Жалобы на ГБ.\nДиагноз: ГБ 2 ст.")
    assert [(found.feature, found.code[0]) for found in features] == [("headache", "R"), ("diagnosis", "I")]


def test_course_role_and_ancestors(extractor):
    main, other = diagnoses(extractor, "Сопутствующий диагноз: хр. гастрит.\nОсновной диагноз: острый бронхит.")[::-1]
    assert (main.code[:3], main.details["course"], main.details["role"]) == ("J20", "acute", "main")
    assert (other.code[:3], other.details["course"], other.details["role"]) == ("K29", "chronic", "accompanying")
    assert "bronchitis" in main.details["ancestors"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Острый бронхит. Пневмония?", [("J20", "present", "patient"), ("J18", "possible", "patient")]),
        ("Жалоб нет. Туберкулёз отрицает.", [("A16", "absent", "patient")]),
        ("Жалоб нет. У отца подагра.", [("M10", "present", "family")]),
        ("Диагноз: подагра.\nРекомендовано: профилактика гриппа.", [("M10", "present", "patient")]),
        ("Жалобы на нарушение сна.", []),
        ("Подагру, псориаз отрицает.", [("M10", "absent", "patient"), ("L40", "absent", "patient")]),
        ("Жалоб нет. ТИМ 1,2 мм. СКФ по CKD-EPI 58", []),
        ("У матери сахарный диабет.", [("E14", "present", "family")]),
        ("Риск инсульта высокий.", []),
        ("Профилактика инсульта.", []),
    ],
)
def test_diagnoses_have_context(extractor, text, expected):
    assert [(found.code[:3], found.assertion, found.subject) for found in diagnoses(extractor, text)] == expected


def test_a_count_tells_of_the_past(extractor):
    assert [found.past for found in diagnoses(extractor, "Беременностей 3.")] == [True]


def test_findings_come_from_the_vocabulary_too(extractor):
    features = extractor.extract("Жалобы на заложенность носа, озноба нет.")
    assert [(found.feature, found.value) for found in features] == [("nasal_congestion", True), ("chills", False)]
