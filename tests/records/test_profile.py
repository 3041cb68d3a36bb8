from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konsilium.extraction.feature import Feature
from konsilium.records.copies import CopyFinder
from konsilium.records.intake import ingest
from konsilium.records.profiles import UnknownPatient, iter_profiles, list_patients, read_profile
from konsilium.records.stored import decode_features

VISIT = "Жалобы на головную боль по утрам и головокружение. Рост 170 см, вес 90 кг. АД 160/100."


def values(profile, feature):
    return [fact.feature.value for fact in profile.history(feature)]


def test_history_current_value_and_source(profile_of, table, database):
    notes = table("Жалоб нет. АД 150/95, пульс 80. Спит хорошо.", "АД 130/80.")
    profile = profile_of(notes.reverse(), database=database)
    assert values(profile, "systolic_bp") == [150, 130]
    assert (profile.latest("systolic_bp").record.id, profile.latest("heart_rate").record.id) == ("r2", "r1")
    assert profile.latest("heart_rate").sentence == "АД 150/95, пульс 80."
    assert profile.conflicts == ()
    frame = profile.to_frame().filter(feature="systolic_bp")
    assert frame.select("date", "number", "current").rows() == [("2024-01-01", 150, False), ("2024-02-01", 130, True)]


def test_on_a_past_date_later_records_are_unknown(profile_of, table):
    profile = profile_of(table("АД 150/95.", "АД 130/80. В 2015 году перенёс инфаркт миокарда."))
    january = profile.as_of(date(2024, 1, 31))
    assert january.latest("systolic_bp").feature.value == 150 and values(january, "diagnosis") == []
    assert profile.as_of(date(2024, 2, 1)).history("diagnosis")[0].date.year == 2015
    assert profile.as_of(date(2020, 1, 1)).to_json()["features"] == []
    assert profile.as_of(date(2030, 2, 1)).age == 56


def test_as_the_database_stood_before_a_correction(profile_of, table, database):
    profile_of(table("АД 150/95."), database=database)
    moment = datetime.now(UTC)
    assert values(profile_of(table("АД 130/80."), database=database), "systolic_bp") == [130]
    assert values(read_profile("p", database, received_by=moment), "systolic_bp") == [150]


def test_copied_text_counts_once_and_is_not_news(profile_of, table):
    profile = profile_of(table(VISIT, "Вес 80 кг.", VISIT.upper() + " Появился кашель."))
    assert values(profile, "weight") == [90, 80] and profile.latest("weight").feature.value == 80
    assert len(values(profile, "bmi")) == 1 and values(profile, "cough") == [True]
    assert profile.latest("headache").repeats == ("r3",)
    assert [(conflict.feature, conflict.open) for conflict in profile.conflicts] == [("weight", False)]


def test_a_short_reading_may_be_true_twice(profile_of, table):
    assert values(profile_of(table("АД 120/80.", "АД 160/100.", "АД 120/80.")), "systolic_bp") == [120, 160, 120]


def test_a_recalled_or_flagged_value_is_never_current(profile_of, table):
    profile = profile_of(table("АД 120/80. Температура 36,6.", "Ранее АД 200/110.", "АД 70/140. Температура 63,6."))
    assert (profile.latest("systolic_bp").feature.value, profile.latest("temperature").feature.value) == (120, 36.6)
    assert [fact.feature.flag for fact in profile.history("temperature")] == [None, "implausible"]


def test_each_drug_has_its_own_current_effect(profile_of, table):
    profile = profile_of(table("Ибупрофен без эффекта.", "Парацетамол без эффекта."))
    assert [fact.feature.code for fact in profile.current if fact.feature.feature == "drug_effect"] == [
        "M01AE01",
        "N02BE01",
    ]


def test_a_relative_s_feature_is_not_the_patient_s(profile_of, table):
    assert profile_of(table("Отец курит.")).latest("smoking") is None


ONE_DAY = {"date": "2024-05-05"}


@pytest.mark.parametrize(
    "rows, features",
    [
        ([ONE_DAY | {"text": "Кашель."}, ONE_DAY | {"text": "Кашля нет."}], ["cough"]),
        ([ONE_DAY | {"text": "Вес 90 кг."}, ONE_DAY | {"text": "Вес 60 кг."}], ["weight"]),
        ([ONE_DAY | {"text": "Вес 90 кг."}, ONE_DAY | {"text": "Вес 90,5 кг."}], []),
        (["Кашель.", "Кашля нет."], []),
        (["АД 130-160/80-100."], []),
        ([{"sex": "м"}, {"sex": "ж"}], ["sex"]),
        (["Диагноз: сахарный диабет 2 типа.", "Жалоб нет. Отрицает сахарный диабет."], ["diagnosis"]),
    ],
)
def test_conflicts(profile_of, table, rows, features):
    profile = profile_of(table(*rows))
    assert [conflict.feature for conflict in profile.conflicts if conflict.open] == features


def test_pending_records_are_told(db, table):
    ingest(table("Кашель."), db)
    assert read_profile("p", db).to_json()["pending"] == 1
    with pytest.raises(UnknownPatient):
        read_profile("nobody", db)


def test_all_patients_in_one_pass(profile_of, table, database):
    profile_of(
        table(*({"patient": patient, "text": f"Пульс {70 + n}."} for n, patient in enumerate("pqpr"))), "p", database
    )
    assert {each.patient: values(each, "heart_rate") for each in iter_profiles(database)} == {
        "p": [70, 72],
        "q": [71],
        "r": [73],
    }
    assert [each.patient for each in iter_profiles(database, ["r", "nobody"])] == ["r"]
    assert list_patients(database, after="p", limit=1) == ["q"]


def test_features_stored_by_the_first_release_still_read():
    stored = '[["cough","clinical","binary",true,null,"R05",0,6,"possible","family",true,'
    stored += '"history","2020","rule","v",null,{}]]'
    assert decode_features(stored) == [
        Feature(
            **{"feature": "cough", "kind": "clinical", "type": "binary", "value": True, "code": "R05", "start": 0},
            **{"end": 6, "assertion": "possible", "subject": "family", "past": True, "section": "history"},
            **{"date": "2020", "method": "rule", "version": "v", "details": {}},
        )
    ]


SENTENCES = [f"Это предложение номер {number} из записи. " for number in range(8)]


@given(st.lists(st.permutations(SENTENCES).map(lambda order: "".join(order[:4])), min_size=2, max_size=2))
def test_copies_agree_with_a_plain_search(texts):
    finder = CopyFinder()
    assert finder.add(texts[0]) == []
    spans = finder.add(texts[1])
    for pair in (first + second for first in SENTENCES for second in SENTENCES if first + second in texts[1]):
        at = texts[1].index(pair)
        assert any(start <= at and at + len(pair) - 2 <= end for start, end in spans) == (pair in texts[0])
