import numpy as np
import pytest
from scipy import stats

from benchmarks.panel_coverage import SCENARIOS, coverage
from tests.panel.studies import EXPERTS, evaluate, random_study, skilled_study


@pytest.mark.parametrize("scenario", [SCENARIOS[0], SCENARIOS[4]], ids=lambda scenario: scenario.name)
def test_intervals_cover_the_truth(scenario):
    for (_, hardness), share in coverage(scenario, runs=600, resamples=500).items():
        assert 0.93 <= share <= (0.97 if hardness == 1 else 1)


def test_at_hardness_one_they_agree_with_scipys_bootstrap():
    study = skilled_study({"m1": 0.8, "m2": 0.6}, cases=400)
    right = {rater: np.array([answer == ["грипп"] for answer in study[rater].values()]) for rater in study}
    e1, e2, e3 = (right[expert] * 1.0 for expert in EXPERTS)
    among = (e1 * e2 + e1 * e3 + e2 * e3) / 3
    first, second = (right[model] * (e1 + e2 + e3) / 3 for model in ("m1", "m2"))
    result = evaluate(study, k=1, resamples=5000)
    for estimate, top in [(result.rater("m1").score().rpad, first), (result.differences[0].rpad, first - second)]:
        expected = stats.bootstrap(
            (top, among),
            lambda a, b, axis: a.mean(axis) / b.mean(axis),
            paired=True,
            method="percentile",
            random_state=1,
        ).confidence_interval
        assert (estimate.low, estimate.high) == pytest.approx(expected, abs=0.01)


def test_no_interval_has_zero_width_or_leaves_its_range():
    result = evaluate(skilled_study(dict.fromkeys([*EXPERTS, "always"], 1) | {"never": 0}, cases=40))
    scores = [
        estimate for rater in (*result.models, *result.experts) for s in rater.scores for estimate in (s.rpad, s.rrad)
    ]
    for estimate in scores + [pair.recall for pair in result.pairs]:
        assert 0 <= estimate.low <= estimate.value <= estimate.high and estimate.high - estimate.low > 0.02
    assert all(pair.precision.high <= 1 / pair.k for pair in result.pairs)
    assert result.rater("always").verdict.precision == "not_shown"


def test_the_variance_of_equal_experts_may_be_zero_and_that_of_unequal_ones_may_not():
    assert evaluate(skilled_study({}), k=1).spreads[0].recall.low == 0
    unequal = evaluate(skilled_study({"e1": 0.2, "e2": 0.9, "e3": 0.9}), k=1).spreads[0].recall
    assert 0 < unequal.low < np.var([0.18, 0.18, 0.81], ddof=1) < unequal.high


def test_a_higher_confidence_widens_the_interval():
    usual, wide = (
        evaluate(random_study(1, cases=80), confidence=level).models[0].score().rpad for level in (0.95, 0.99)
    )
    assert wide.low < usual.low < usual.high < wide.high
