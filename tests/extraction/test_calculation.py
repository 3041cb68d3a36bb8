from datetime import date

import pytest

from konsilium.extraction.calculation import egfr_ckd_epi
from konsilium.extraction.feature import RecordContext


def calculated(extractor, text, **record):
    found = extractor.extract(text, RecordContext(**record))
    return {each.feature: (each.value, each.details["inputs"]) for each in found if each.method == "calculation"}


# Worked out from the four published branches of the equation, with creatinine in mg/dL.
@pytest.mark.parametrize(
    ("mg_per_dl", "age", "female", "expected"),
    [(1.0, 50, False, 92), (1.0, 50, True, 69), (0.6, 30, True, 124), (0.7, 40, False, 119), (2.0, 70, False, 35)],
)
def test_ckd_epi(mg_per_dl, age, female, expected):
    assert round(egfr_ckd_epi(mg_per_dl * 88.42, age, female)) == expected


def test_each_names_its_inputs(extractor):
    text = "Рост 180 см, вес 81 кг. Креатинин 88,42. Холестерин 6,1, ЛПВП 1,2. Курит 10 сигарет в день 30 лет."
    found = calculated(extractor, text, sex="male", birth_date=date(1974, 6, 2), date=date(2025, 6, 1))
    assert found == {
        "age": (50, ["birth_date"]),
        "bmi": (25, ["weight", "height"]),
        "non_hdl": (4.9, ["cholesterol_total", "hdl"]),
        "pack_years": (15, ["cigarettes_per_day", "smoking_years"]),
        "egfr": (pytest.approx(91.7, abs=0.05), ["creatinine", "age", "sex"]),
    }


@pytest.mark.parametrize(
    ("text", "record"),
    [
        ("Рост 180 см, вес 81 кг, ИМТ 25", {}),
        ("Рост 180 см, вес 81-84 кг", {}),
        ("Рост 180 см. Раньше вес был 120 кг", {}),
        ("Рост 180 см. У отца вес 120 кг", {}),
        ("Вес при рождении 3400 г, рост 52 см", {}),
        ("01.02.2019 холестерин 7,1. 05.03.2024 ЛПВП 1,2", {}),
        ("креатинин 45", {"sex": "male", "age": 9}),
        ("креатинин 90", {"age": 50}),
        ("креатинин более 200", {"sex": "male", "age": 50}),
        ("креатинин 90, СКФ 77", {"sex": "male", "age": 50}),
    ],
)
def test_nothing_is_made_of_doubtful_inputs(extractor, text, record):
    assert calculated(extractor, text, **record) == {}


def test_an_old_creatinine_takes_the_age_of_its_time(extractor):
    found = calculated(extractor, "01.06.2015 креатинин 88,42", sex="male", age=60, date=date(2025, 6, 1))
    assert round(found["egfr"][0]) == 92


def test_an_impossible_result_is_flagged(extractor):
    assert calculated(extractor, "холестерин 1,1, ЛПВП 2,5") == {
        "non_hdl_flagged": (None, ["cholesterol_total", "hdl"])
    }
