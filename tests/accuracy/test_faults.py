"""Faults that users have met in other tools, and input that could give a wrong number in silence."""

import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from konsilium.accuracy.answers import Answers, Cases
from konsilium.accuracy.evaluation import evaluate_answers, evaluate_counts
from konsilium.accuracy.from_table import evaluate_accuracy
from konsilium.accuracy.settings import Claims, Settings
from konsilium.errors import InputError

HALF = Claims(threshold=0.5)


def one(truth, scores, **claims):
    return evaluate_answers([Answers("a", truth, scores, Claims(**claims))])["a"]


@pytest.fixture
def from_csv(tmp_path):
    def read(text, scores="s", **options):
        (tmp_path / "t.csv").write_text(text.replace(" ", "\n").replace("_", " "), "utf-8")
        return evaluate_accuracy(tmp_path / "t.csv", "y", scores, **options)

    return read


def test_reversed_scores_are_reported_and_not_flipped():
    result = one([1, 1, 1, 0, 0, 0], [1, 2, 4, 3, 5, 6])
    assert result.metrics["auc"].value == pytest.approx(1 / 9)
    assert "below 0.5" in result.notes[0]


def test_one_class_is_undefined_with_the_reason():
    result = one([0, 0, 0], [0.1, 0.6, 0.3], threshold=0.5)
    for metric in ("auc", "sensitivity", "lr_positive"):
        assert (result.metrics[metric].value, result.metrics[metric].reason) == (None, "there are no positive cases")
    assert result.metrics["specificity"].value == 2 / 3
    assert one([1, 1], [0.1, 0.6], criterion="youden").threshold is None


def test_one_positive_case_gets_a_wide_interval():
    auc = one([0] * 99 + [1], [*range(99), 90.5]).metrics["auc"]
    assert auc.value == pytest.approx(91 / 99) and auc.low < 0.5 and auc.high < 1


def test_the_interval_of_a_perfect_auc_narrows_with_the_sample():
    small, large = (one([0] * n + [1] * n, range(2 * n)).metrics["auc"] for n in (5, 500))
    assert small.value == large.value == small.high == 1
    assert small.low < 0.8 < 0.99 < large.low < 1


def test_tied_scores():
    result = one([0, 1] * 10, [0.3] * 20, criterion="youden")
    auc = result.metrics["auc"]
    assert auc.low < auc.value == 0.5 < auc.high and result.threshold == 0.3


def test_scores_1e_16_apart_are_not_ties(from_csv):
    low, high = 0.1, 0.1 + 1e-16
    result = from_csv(f"y,s 0,{low!r} 0,{low!r} 1,{high!r} 1,{high!r}", claims=Claims(criterion="youden"))["s"]
    assert (result.metrics["auc"].value, result.threshold, result.confusion) == (1, high, (2, 0, 0, 2))


def test_a_32_bit_score_equal_to_the_threshold_is_positive():
    assert one([1, 0], np.array([0.7, 0.1], np.float32), threshold=0.7).confusion == (1, 0, 0, 1)


@pytest.mark.parametrize("cell", ["inf", "-Infinity", "high"])
def test_a_score_that_is_no_number_is_named_by_row(from_csv, cell):
    with pytest.raises(InputError, match=r"t\.csv, row 3"):
        from_csv(f"y,s 0,0.1 1,{cell} 1,0.9")


def test_an_infinite_score_in_memory_is_named():
    with pytest.raises(InputError, match="cases B"):
        evaluate_answers([Answers("a", [0, 1], [0.1, math.inf])], cases=Cases(ids=["A", "B"]))


def test_a_blank_score_is_missing_and_named_by_row(from_csv):
    result = from_csv("y,s 0,0.1 1, 1,0.9 0,NA", claims=HALF)["s"]
    assert (result.missing, result.refused, result.confusion, result.passed) == (2, 0, (1, 0, 0, 1), False)
    assert "rows 3, 5" in result.objections[0]


def test_a_column_without_any_answer(from_csv):
    result = from_csv("y,s,t 0,,0.2 1,,0.7", ["s", "t"], claims=HALF)
    assert result["s"].missing == 2 and all(each.value is None for each in result["s"].metrics.values())
    assert result.comparisons[0].p_value is None


def test_scores_outside_0_1_are_taken_as_they_are():
    truth, scores = [0, 0, 1, 0, 1, 1], [-300, -2, -1, 40, 41, 1e9]
    result = one(truth, scores, threshold=-1)
    assert result.metrics["auc"].value == pytest.approx(roc_auc_score(truth, scores))
    assert result.confusion == (3, 1, 0, 2) and result.calibration is None


def test_labels_1_and_2_need_the_positive_one(from_csv):
    text = "y,s,answer 1,0.1,1 1,0.2,2 2,0.8,2 2.0,0.9,2"
    with pytest.raises(InputError, match="--positive"):
        from_csv(text)
    assert from_csv(text, positive="2", claims=HALF)["s"].confusion == (2, 0, 0, 2)
    assert from_csv(text, "answer", positive="1")["answer"].confusion == (1, 0, 1, 2)
    with pytest.raises(InputError, match="0 and 1"):
        one([1, 2], [0.1, 0.9])


def test_200_000_rows_do_not_overflow():
    generator = np.random.default_rng(0)
    truth = generator.random(200_000) < 0.5
    scores = generator.normal(truth)
    result = one(truth.astype(np.int8), scores, criterion="youden")
    assert result.metrics["auc"].value == pytest.approx(roc_auc_score(truth, scores), abs=1e-12)
    assert 0.003 < result.metrics["auc"].high - result.metrics["auc"].low < 0.005
    assert result.threshold == pytest.approx(0.5, abs=0.15)


@given(st.lists(st.tuples(st.booleans(), st.integers(2, 7)), max_size=15), st.sampled_from(["youden", "balance"]))
def test_a_picked_cut_off_is_an_observed_score_and_never_infinite(rows, criterion):
    truth, scores = zip(*rows, (True, 2), (False, 7), strict=True)
    result = one(truth, scores, criterion=criterion)
    assert {result.threshold, *(cut.threshold for cut in result.cut_offs)} <= set(scores)


@given(
    st.tuples(*[st.integers(0, 3) | st.integers(0, 10**6)] * 4).filter(any),
    st.sampled_from([None, 0.001, 0.5]),
    st.sampled_from(["wilson", "clopper-pearson"]),
)
def test_every_interval_has_width_holds_its_value_and_keeps_to_its_range(counts, prevalence, interval):
    result = evaluate_counts(*counts, Claims(prevalence=prevalence), Settings(interval=interval))
    for metric, found in result.algorithms[0].metrics.items():
        if found.value is None:
            assert found.reason
        else:
            assert found.low - 1e-12 <= found.value <= found.high + 1e-12
            assert 0 <= found.low < found.high <= (math.inf if metric.startswith("lr_") else 1)


def test_no_threshold_is_assumed():
    result = one([0, 0, 1, 1], [0.1, 0.2, 0.3, 0.4])
    assert result.metrics["auc"].value == 1 and result.confusion is None
    assert "--threshold" in result.metrics["sensitivity"].reason
    assert result.cut_offs[0].threshold == 0.3


def test_a_threshold_off_the_scale_is_pointed_out():
    assert "same answer" in one([0, 1], [20, 80], threshold=0.5).notes[-1]


def test_a_shared_threshold_leaves_yes_and_no_alone(from_csv):
    text = "y,s,rule 0,10,0 1,20,1"
    assert from_csv(text, ["s", "rule"], claims=Claims(threshold=15))["rule"].confusion == (1, 0, 0, 1)
    assert from_csv(text, "rule", claims=Claims(threshold=2))["rule"].confusion == (0, 0, 1, 1)


def test_labels_in_any_spelling(from_csv):
    assert from_csv("y,s Да,yes НЕТ,TRUE да_,0 нет,нет")["s"].confusion == (1, 1, 1, 1)
    assert from_csv("y,s Ill,ill well,ILL well,Well", positive="ILL")["s"].confusion == (1, 1, 0, 1)


def test_a_stray_label_is_not_taken_for_negative(from_csv):
    text = "y,s ill,1 well,0 well,0 unsure,1"
    with pytest.raises(InputError, match=r"row 5.*unsure"):
        from_csv(text, positive="ill")
    assert from_csv(text, positive="ill", negative=["well", "unsure"])["s"].confusion == (1, 1, 0, 2)
    with pytest.raises(InputError, match="Did you mean «ill»"):
        from_csv(text, positive="il")
    with pytest.raises(InputError, match=r"row 3.*maybe.*--refused"):
        from_csv("y,s 1,yes 0,maybe")


def test_a_blank_reference_stops_the_run(from_csv):
    with pytest.raises(InputError, match=r"row 3.*no reference"):
        from_csv("y,s 1,0.9 ,0.4 0,0.1")


def test_repeated_ids_are_refused_unless_they_are_patients(from_csv):
    text = "id,y,s 007,1,1 7,0,0 007,1,1"
    with pytest.raises(InputError, match=r"row 4.*«007».*row 2"):
        from_csv(text)
    assert "3 cases come from 2 patients" in from_csv(text, patient="id").notes[0]
    assert "2 patients" in from_csv(text.replace("id", "patient")).notes[0]


def test_a_data_frame_and_a_russian_excel_file_agree(tmp_path):
    frame = pl.DataFrame({"y": [True, False, True, False], "s": [0.75, 0.25, None, 0.5]})
    (tmp_path / "t.csv").write_bytes("Итоги\n\nY;S\nда;0,75\nнет;0,25\nда;\nнет;0,5\n".encode("cp1251"))
    results = [evaluate_accuracy(source, "y", "s", claims=HALF).algorithms[0] for source in (frame, tmp_path / "t.csv")]
    assert results[0].metrics == results[1].metrics and results[1].missing_cases == ("6",)


@pytest.mark.parametrize(
    "claims",
    [
        {"declared": {"sensitivity": 85}},
        {"declared": {"sensitivty": 0.85}},
        {"prevalence": 5},
        {"threshold": math.nan},
        {"threshold": 0.5, "criterion": "youden"},
        {"criterion": "max-sensitivity"},
        {"one_sided": True},
    ],
)
def test_senseless_claims_are_refused(claims):
    with pytest.raises(InputError):
        Claims(**claims)


def test_a_long_file_whose_last_piece_is_spelled_otherwise(tmp_path):
    generator = np.random.default_rng(0)
    frame = pl.DataFrame({"y": generator.integers(2, size=250_000), "s": generator.random(250_000), "note": "x"})
    (tmp_path / "t.csv").write_text(frame.write_csv(separator=";") + "1;отказ;x\n0;0,5;x\n1;;x\n", "utf-8")
    found = evaluate_accuracy(tmp_path / "t.csv", "y", "s", claims=HALF, refused="Отказ")["s"]
    wanted = one([*frame["y"], 0], [*frame["s"], 0.5], threshold=0.5)
    assert (found.metrics, found.refused, found.missing_cases) == (wanted.metrics, 1, ("250004",))


def test_a_number_may_mark_a_refusal():
    frame = pl.DataFrame({"y": [1, 0, 1], "s": [0.9, 0.2, -1.0]})
    assert evaluate_accuracy(frame, "y", "s", claims=HALF, refused="-1")["s"].confusion == (1, 0, 0, 1)


@pytest.mark.parametrize("code", [-1, 999])
def test_a_code_for_no_answer_among_probabilities_is_named(code):
    truth, scores = [0, 0, 0, 1, 1, 1], [0.1, 0.2, 0.6, 0.4, 0.9]
    assert f"except {code}, which was judged as a score" in one(truth, [*scores, code], threshold=0.5).notes[-1]
    assert not one(truth, [*scores, 1.02], threshold=0.5).notes


def test_patients_under_a_russian_heading_widen_the_intervals():
    table = pl.DataFrame({"№ пациента": np.arange(60) // 3, "y": np.arange(60) // 3 % 2, "s": np.arange(60) // 3 % 7})
    unasked, named = (evaluate_accuracy(table, "y", "s", patient=name)["s"] for name in (None, "№ пациента"))
    assert unasked.metrics == named.metrics != evaluate_accuracy(table.drop("№ пациента"), "y", "s")["s"].metrics
