"""Each score against its published table, written out here on its own."""

import itertools

import pytest

from konsilium.algorithms.registry import load_algorithm

VASC, FINDRISC, KDIGO = map(load_algorithm, ["cha2ds2-vasc", "findrisc", "kdigo-gfr"])

# Lip et al. 2010, table 2.
FACTORS = {"heart_failure": 1, "hypertension": 1, "diabetes": 1, "stroke": 2, "vascular_disease": 1}
VASC_AGES = {18: 0, 64: 0, 64.9: 0, 65: 1, 74: 1, 74.9: 1, 75: 2, 101: 2}
NO_FACTORS = dict.fromkeys(FACTORS, False) | {"atrial_fibrillation": True, "age": 50, "sex": "male"}


def test_cha2ds2_vasc_on_every_combination():
    scores = set()
    for age, sex, *marks in itertools.product(VASC_AGES, ["female", "male"], *[[False, True]] * 5):
        advice = VASC.run(NO_FACTORS | dict(zip(FACTORS, marks, strict=True)) | {"age": age, "sex": sex})
        expected = VASC_AGES[age] + (sex == "female") + sum(itertools.compress(FACTORS.values(), marks))
        assert advice.score == expected
        assert advice.category == {0: "low", 1: "intermediate"}.get(expected, "high")
        assert advice.positive == (expected >= 2)
        scores.add(advice.score)
    assert scores == set(range(10))


@pytest.mark.parametrize(
    ("sex", "age", "words"),
    [
        ("male", 50, "not indicated"),
        ("female", 50, "not indicated"),
        ("male", 70, "consider"),
        ("female", 70, "consider"),
        ("male", 80, "recommended"),
        ("female", 80, "recommended"),
    ],
)
def test_female_sex_alone_does_not_call_for_anticoagulation(sex, age, words):
    assert words in VASC.run(NO_FACTORS | {"sex": sex, "age": age}).text


# The Finnish Diabetes Association's form.
LEAST = {
    "age": 30,
    "sex": "male",
    "diabetes": False,
    "bmi": 22,
    "waist": 70,
    "physically_active": True,
    "daily_vegetables": True,
    "antihypertensive_treatment": False,
    "high_glucose_history": False,
    "family_diabetes": "none",
}
QUESTIONS = {
    "age": {44: 0, 45: 2, 54: 2, 55: 3, 64: 3, 64.5: 3, 65: 4},
    "bmi": {24.9: 0, 25: 1, 30: 1, 30.1: 3},
    "waist": {93.9: 0, 94: 3, 102: 3, 102.5: 4},
    "physically_active": {True: 0, False: 2},
    "daily_vegetables": {True: 0, False: 1},
    "antihypertensive_treatment": {False: 0, True: 2},
    "high_glucose_history": {False: 0, True: 5},
    "family_diabetes": {"none": 0, "second_degree": 3, "first_degree": 5},
}
BANDS = [*["low"] * 7, *["slightly_elevated"] * 5, *["moderate"] * 3, *["high"] * 6, *["very_high"] * 6]
ONE_IN = {"low": 100, "slightly_elevated": 25, "moderate": 6, "high": 3, "very_high": 2}


def test_findrisc_on_every_combination():
    scores = set()
    for answers in itertools.product(*(options.items() for options in QUESTIONS.values())):
        advice = FINDRISC.run(LEAST | dict(zip(QUESTIONS, (value for value, _ in answers), strict=True)))
        expected = sum(points for _, points in answers)
        assert (advice.score, advice.category, advice.positive) == (expected, BANDS[expected], expected >= 15)
        assert f"1 in {ONE_IN[advice.category]} " in advice.text
        scores.add(expected)
    assert scores == set(range(27))


@pytest.mark.parametrize(("waist", "points"), [(79.9, 0), (80, 3), (88, 3), (88.5, 4)])
def test_findrisc_waist_of_women(waist, points):
    assert FINDRISC.run(LEAST | {"sex": "female", "waist": waist}).score == points


# KDIGO 2012, table 5.
RATES = {
    "G1": (89.5, 90, 140),
    "G2": (59.5, 60, 89.4),
    "G3a": (45, 59, 59.4),
    "G3b": (30, 44),
    "G4": (15, 29),
    "G5": (3, 14),
}


def test_kdigo_categories():
    for place, (category, rates) in enumerate(RATES.items(), 1):
        for rate in rates:
            advice = KDIGO.run({"age": 60, "egfr": rate})
            assert (advice.category, advice.score, advice.positive) == (category, place, place >= 3)
