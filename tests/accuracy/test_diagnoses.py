import numpy as np
import polars as pl
import pytest
from sklearn.metrics import multilabel_confusion_matrix

from konsilium.accuracy.answers import DiagnosisAnswers
from konsilium.accuracy.evaluation import evaluate_answers
from konsilium.accuracy.from_table import evaluate_accuracy
from konsilium.accuracy.sameness import icd_code
from konsilium.accuracy.settings import Claims, Settings


def judge(truth, answers, claims=None, refused=None, **settings):
    lists = [[answer] if isinstance(answer, str) else answer for answer in answers]
    return evaluate_answers([DiagnosisAnswers("a", truth, lists, claims or Claims(), refused)], Settings(**settings))[
        "a"
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("e11.9", "E119"),
        ("Е11,9", "E119"),
        ("E119", "E119"),
        ("I10.", "I10"),
        ("J18.9 Пневмония", "J189"),
        ("I10 Гипертензия", "I10"),
        ("E11.9: диабет", "E119"),
        ("у 30 больных", None),
        ("T12 fracture", None),
        ("B12 deficiency", None),
        ("В12-дефицитная анемия", None),
    ],
)
def test_codes_as_typed(text, code):
    assert icd_code(text) == code


@pytest.mark.parametrize(("depth", "agreed"), [(3, 4), (4, 2)])
def test_codes_are_compared_at_the_stated_depth(depth, agreed):
    truth, answers = ["E11.9", "E11.9", "E11.9", "J45", "I10"], ["E11.9", "E11.7", "E11", "J45.0", "I11.0"]
    assert judge(truth, answers, icd_depth=depth).metrics["agreement"].value == agreed / 5


def test_only_the_first_answer_counts_and_an_empty_list_is_wrong():
    result = judge(["I10"] * 5, [["I10", "J45"], ["J45", "I10"], [], None, None], refused=[0, 0, 0, 1, 0])
    assert (result.metrics["agreement"].value, result.refused, result.missing_cases) == (1 / 3, 1, ("5",))
    assert result.refusals.if_wrong.metrics["agreement"].value == 1 / 4


def test_each_class_against_the_rest():
    truth, answers = np.random.default_rng(0).choice(["mild", "moderate", "severe"], (2, 200)).tolist()
    classes = judge(truth, answers, matcher="exact").classes
    wanted = multilabel_confusion_matrix(truth, answers, labels=[each.name for each in classes])
    assert [each.confusion for each in classes] == [(tp, fp, fn, tn) for (tn, fp), (fn, tp) in wanted]


def test_declared_sensitivity_must_hold_for_every_class():
    truth, answers = ["I10"] * 90 + ["J45"] * 10, ["I10"] * 93 + ["J45"] * 7
    result = judge(truth, answers, Claims(declared={"sensitivity": 0.9, "specificity": 0.65, "agreement": 0.9}))
    assert [(target.of_class, target.status) for target in result.targets] == [
        ("J45", "missed"),
        ("I10", "reached"),
        (None, "confirmed"),
    ]
    assert result.passed is False


def test_free_text_goes_through_the_matcher():
    frame = pl.DataFrame(
        {
            "main": ["Сахарный диабет 2 типа", "СД 2 типа", "Бронхиальная астма", "Бронхиальная астма"],
            "model": [["СД 2 типа"], ["сд 2 типа"], ["Сахарный диабет 2 типа"], ["бронхиальная  астма"]],
        }
    )
    result = evaluate_accuracy(frame, "main", diagnoses="model")["model"]
    assert result.metrics["agreement"].value == 3 / 4 and "«СД 2 типа»" in result.notes[0]
    assert sorted(each.confusion for each in result.classes) == [(1, 0, 1, 2), (2, 1, 0, 1)]
    exact = evaluate_accuracy(frame, "main", diagnoses="model", settings=Settings(matcher="exact"))
    assert exact["model"].metrics["agreement"].value == 2 / 4


def test_a_class_in_the_lowest_band_fails_whatever_was_declared():
    truth, answers = ["I10"] * 200 + ["J45"] * 800 + ["K29"], ["I10"] * 100 + ["J45"] * 900 + ["K29"]
    result = judge(truth, answers, Claims(declared={"sensitivity": 0.3, "specificity": 0.3}))
    assert result.passed is False and "«I10» is 0.500" in result.objections[0]


def test_grades_of_one_disease_stay_separate_classes():
    grades = [f"АГ {grade} степени" for grade in (1, 2, 3)]
    truth, answers = grades * 3, sorted(grades * 3)
    result = judge(truth, answers)
    assert (result.metrics["agreement"].value, len(result.classes)) == (1 / 3, 3)
    assert judge(truth, answers, matcher="builtin").metrics["agreement"].value > 1 / 3


def test_only_the_first_of_a_typed_list_is_the_answer():
    rows = [
        ("Грипп", "1. Грипп 2. ОРВИ"),
        ("Грипп", "ОРВИ; грипп"),
        ("I10 Гипертензия", "I10\nJ06.9"),
        ("Норма; осмотр", "норма; осмотр"),
    ]
    table = pl.DataFrame(rows, schema=["truth", "a"], orient="row")
    result = evaluate_accuracy(table, "truth", diagnoses="a", settings=Settings(matcher="exact"))
    assert result["a"].metrics["agreement"].value == 3 / 4
