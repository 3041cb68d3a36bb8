"""Comparisons, subgroups, repeated patients and calibration."""

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import brier_score_loss

from konsilium.accuracy.answers import Answers, Cases
from konsilium.accuracy.evaluation import evaluate_answers
from konsilium.accuracy.settings import Claims, Settings

HALF = Claims(threshold=0.5)
_generator = np.random.default_rng(3)
TRUTH = _generator.random(300) < 0.4
A, B = (1 / (1 + np.exp(-_generator.normal(gap * (TRUTH - 0.5)))) for gap in (2.0, 1.5))


def both(rows=slice(None), **cases):
    answers = [Answers("a", TRUTH[rows], A[rows], HALF), Answers("b", TRUTH[rows], B[rows], HALF)]
    return evaluate_answers(answers, cases=Cases(**cases))


def width(estimate):
    return estimate.high - estimate.low


def test_binary_answers_are_compared_by_mcnemar():
    first, second = (A >= 0.5) == TRUTH, (B >= 0.5) == TRUTH
    pair = evaluate_answers([Answers("a", TRUTH, A >= 0.5), Answers("b", TRUTH, B >= 0.5)]).comparisons[0]
    assert pair.metric == "accuracy"
    assert pair.p_value == pytest.approx(binomtest(sum(first & ~second), sum(first != second)).pvalue)
    assert pair.tests["sensitivity"].difference.value == pytest.approx(first[TRUTH].mean() - second[TRUTH].mean())


def test_a_pair_is_compared_on_the_cases_both_answered():
    index = np.arange(300)
    answers = [Answers("a", TRUTH, A, HALF, index < 20), Answers("b", TRUTH, np.where(index >= 290, np.nan, B), HALF)]
    pair = evaluate_answers(answers).comparisons[0]
    assert (pair.cases, pair.left_out) == (270, 30)
    assert pair.tests == both(slice(20, 290)).comparisons[0].tests


def test_equal_algorithms_do_not_differ_and_other_questions_are_not_compared():
    result = evaluate_answers([Answers("a", TRUTH, A), Answers("b", TRUTH, 2 * A), Answers("c", ~TRUTH, B)])
    assert [(pair.a, pair.b, pair.p_value) for pair in result.comparisons] == [("a", "b", 1)]


def test_a_subgroup_equals_its_cases_alone():
    groups = both(groups={"site": ["10"] * 100 + ["9"] * 150 + [None] * 50})["a"].subgroups
    assert [(group.value, group.answered) for group in groups] == [("9", 150), ("10", 100), ("(blank)", 50)]
    assert groups[1].metrics == both(slice(100))["a"].metrics


def test_a_population_prevalence_is_not_applied_to_subgroups():
    answers = [Answers("a", TRUTH, A, Claims(threshold=0.5, prevalence=0.01))]
    group = evaluate_answers(answers, cases=Cases(groups={"sex": ["f", "m"] * 150}))["a"].subgroups[0]
    assert group.metrics["ppv"].value is None and group.metrics["sensitivity"].value


def test_copies_of_a_patient_add_no_certainty():
    rows = np.repeat(np.arange(300), 5)
    single, copied = both(), both(rows, patients=[f"p{row}" for row in rows])
    for metric, estimate in single["a"].metrics.items():
        assert copied["a"].metrics[metric].value == pytest.approx(estimate.value)
        assert width(copied["a"].metrics[metric]) == pytest.approx(width(estimate), rel=0.07)
        assert "patients resampled" in copied["a"].metrics[metric].method
    for metric, test in single.comparisons[0].tests.items():
        assert width(copied.comparisons[0].tests[metric].difference) == pytest.approx(width(test.difference), rel=0.1)
    assert width(copied["a"].calibration.brier) == pytest.approx(width(single["a"].calibration.brier), rel=0.03)


def test_copies_add_no_certainty_to_a_perfect_result_either():
    truth = np.arange(20) % 2
    single = evaluate_answers([Answers("a", truth, truth)])["a"]
    copied = evaluate_answers(
        [Answers("a", truth.repeat(7), truth.repeat(7))], cases=Cases(patients=np.arange(20).repeat(7))
    )["a"]
    for metric, estimate in single.metrics.items():
        assert (copied.metrics[metric].low, copied.metrics[metric].high) == pytest.approx((estimate.low, estimate.high))


def test_the_order_of_rows_does_not_change_resampled_intervals():
    shuffled = np.random.default_rng(0).permutation(300)
    first, second = (both(rows, patients=[str(row // 3) for row in rows])["a"] for rows in (np.arange(300), shuffled))
    assert first.metrics["auc"] == second.metrics["auc"]


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_brier_score_and_bins(prevalence):
    found = evaluate_answers([Answers("a", TRUTH, A, Claims(prevalence=prevalence))])["a"].calibration
    weights = prevalence and np.where(TRUTH, prevalence / TRUTH.sum(), (1 - prevalence) / (~TRUTH).sum())
    assert found.brier.value == pytest.approx(brier_score_loss(TRUTH, A, sample_weight=weights))
    assert [each.cases for each in found.bins] == [30] * 10
    top = np.argsort(A)[-30:]
    assert found.bins[-1].observed.value == pytest.approx(np.average(TRUTH[top], weights=prevalence and weights[top]))


def test_nothing_that_depends_on_prevalence_comes_from_a_non_representative_sample():
    answers = [Answers("a", TRUTH, A, HALF), Answers("b", TRUTH, B, HALF)]
    result = evaluate_answers(answers, Settings(sampling="separate"))
    assert result["a"].calibration is None and np.isnan(result["a"].curves.ppv).all()
    assert "accuracy" not in result.comparisons[0].tests
