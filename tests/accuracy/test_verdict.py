import numpy as np
import polars as pl
import pytest

from konsilium.accuracy.answers import Answers
from konsilium.accuracy.evaluation import evaluate_answers, evaluate_counts
from konsilium.accuracy.from_table import evaluate_accuracy
from konsilium.accuracy.judging import band
from konsilium.accuracy.settings import Claims, Settings

DECLARED = {"sensitivity": 0.85, "specificity": 0.85}
TRUTH = [1] * 50 + [0] * 50


def counts(*cells, **claims):
    return evaluate_counts(*cells, Claims(**claims)).algorithms[0]


@pytest.mark.parametrize(
    ("value", "name"),
    [
        (0.59, "unacceptable"),
        (0.605, "unacceptable"),
        (0.61, "promising"),
        (0.805, "promising"),
        (0.81, "promising"),
        (0.8101, "acceptable"),
    ],
)
def test_a_value_in_a_gap_takes_the_lower_band(value, name):
    assert band(value) == name


@pytest.mark.parametrize(
    ("tp", "status", "passed"), [(950, "confirmed", True), (850, "reached", True), (849, "missed", False)]
)
def test_a_declared_metric(tp, status, passed):
    cells = (tp, 10, 1000 - tp, 990)
    result = counts(*cells, declared=DECLARED)
    assert (result.targets[0].status, result.passed) == (status, passed)
    assert counts(*cells, declared=DECLARED, require_confirmed=True).passed is (status == "confirmed")


def test_the_false_positive_rate_is_an_upper_limit():
    statuses = [counts(90, fp, 10, 100 - fp, declared={"fpr": 0.1}).targets[0].status for fp in (1, 10, 11)]
    assert statuses == ["confirmed", "reached", "missed"]


def test_arithmetic_noise_does_not_miss_a_target():
    assert counts(90, 20, 10, 180, prevalence=0.03, declared={"accuracy": 0.9, "auc": 0.9}).objections == ()


def test_no_verdict_without_both_sensitivity_and_specificity():
    assert counts(99, 1, 1, 99, declared={"accuracy": 0.9, "sensitivity": 0.9}).passed is None
    assert counts(99, 1, 1, 99, declared={"accuracy": 0.999}).passed is False
    assert counts(10, 1, 90, 99).passed is None


def test_the_lowest_band_fails_whatever_was_declared_but_for_one_sided_use():
    cells, low = (40, 2, 60, 98), {"sensitivity": 0.3, "specificity": 0.9}
    assert counts(*cells, declared=low).passed is False
    assert counts(*cells, declared=low, purpose="screening").passed is False
    assert counts(*cells, declared=low, purpose="screening", one_sided=True).passed is True
    assert counts(*cells, declared=low, purpose="detection", one_sided=True).passed is False


def test_a_picked_threshold_gets_no_pass():
    scores = np.linspace(1, 0, 100)
    picked = evaluate_answers([Answers("a", TRUTH, scores, Claims(criterion="youden", declared=DECLARED))])
    assert picked.passed is False and "exploratory" in picked["a"].objections[0]
    assert "conditions" in picked.conclusion
    fixed = Claims(threshold=picked["a"].threshold, declared=DECLARED)
    assert evaluate_answers([Answers("a", TRUTH, scores, fixed)]).passed is True


@pytest.mark.parametrize(
    ("purpose", "floors", "best"),
    [
        ("detection", {"specificity": 0.7, "npv": 0.9}, "sensitivity"),
        ("screening", {"sensitivity": 0.7, "ppv": 0.3}, "specificity"),
    ],
)
def test_a_purpose_optimises_within_its_floors(request, purpose, floors, best):
    frame = pl.read_csv(request.path.parent / "data" / "wdbc.csv")
    truth, scores = frame["y"].to_numpy() == 1, frame["mean_radius"].to_numpy()
    allowed = []
    for threshold in np.unique(scores)[1:]:
        se, sp = np.mean(scores[truth] >= threshold), np.mean(scores[~truth] < threshold)
        ppv, npv = 0.1 * se / (0.1 * se + 0.9 * (1 - sp)), 0.9 * sp / (0.9 * sp + 0.1 * (1 - se))
        values = {"sensitivity": se, "specificity": sp, "ppv": ppv, "npv": npv}
        if all(values[metric] >= floor for metric, floor in floors.items()):
            allowed.append(values[best])
    claims = Claims(purpose=purpose, floors=floors, prevalence=0.1)
    result = evaluate_accuracy(frame, "y", "mean_radius", claims=claims).algorithms[0]
    assert result.metrics[best].value == pytest.approx(max(allowed)) and result.exploratory


def test_floors_that_no_threshold_meets():
    claims = Claims(criterion="youden", floors={"sensitivity": 0.9, "specificity": 0.9})
    result = evaluate_answers([Answers("a", [0, 1, 0, 1], [1, 2, 3, 4], claims)])["a"]
    assert result.threshold is None and result.passed is False and "floors" in result.objections[0]


@pytest.mark.parametrize("sampling", ["separate", "convenience", "volunteer"])
def test_a_non_representative_sample_needs_a_prevalence(sampling):
    settings = Settings(sampling=sampling)
    bare = evaluate_counts(90, 20, 10, 80, settings=settings).algorithms[0].metrics
    assert {name for name, found in bare.items() if found.value is None} == {"accuracy", "ppv", "npv", "f1"}
    corrected = evaluate_counts(90, 20, 10, 80, Claims(prevalence=0.1), settings).algorithms[0].metrics
    population = counts(90, 180, 10, 720).metrics
    assert {k: v.value for k, v in corrected.items()} == pytest.approx({k: v.value for k, v in population.items()})


@pytest.mark.parametrize(("refusals", "passed"), [(10, True), (11, False)])
def test_refusals_stay_out_of_the_matrix_up_to_their_allowed_share(refusals, passed):
    refused = np.arange(100) < refusals
    result = evaluate_answers([Answers("a", TRUTH, np.linspace(1, 0, 100), Claims(0.5, declared=DECLARED), refused)])[
        "a"
    ]
    assert (result.confusion, result.refused, result.missing) == ((50 - refusals, 0, 0, 50), refusals, 0)
    assert [share.value for share in result.refusals.by_class.values()] == [refusals / 50, 0]
    assert result.refusals.if_wrong.confusion == (50 - refusals, 0, refusals, 50)
    assert result.refusals.if_wrong.metrics["auc"].value == pytest.approx(1 - refusals / 50)
    assert result.passed is passed


@pytest.mark.parametrize(
    ("stage", "words"),
    [("creation", "7.2.2 a"), ("internal", "reworked"), ("external", "whole system"), ("monitoring", "6.2.1.3")],
)
def test_one_failing_algorithm_fails_the_run(stage, words):
    claims = Claims(declared=DECLARED)
    result = evaluate_answers(
        [Answers("good", TRUTH, TRUTH, claims), Answers("bad", TRUTH, [1] * 100, claims)], Settings(stage)
    )
    assert (result["good"].passed, result.passed) == (True, False)
    assert words in result.conclusion and "«bad»" in result.conclusion and "good" not in result.conclusion


def test_a_caller_adds_its_own_objection():
    clean = evaluate_answers([Answers(name, TRUTH, TRUTH, Claims(declared=DECLARED)) for name in "ab"])
    leaky = clean.with_objection("Leakage.", "b")
    assert (clean.passed, leaky.passed, leaky["a"].passed, leaky["b"].objections) == (True, False, True, ("Leakage.",))
    assert clean.with_objection("Leakage.")["a"].passed is False


def test_only_an_algorithm_that_was_found_wanting_is_sent_for_rework():
    claims = Claims(declared=DECLARED)
    weak, incomplete = Answers("weak", TRUTH, [1] * 100, claims), Answers("gap", TRUTH, [np.nan, *TRUTH[1:]], claims)
    result = evaluate_answers([weak, incomplete])
    assert result["gap"].passed is False
    assert "«weak» must be reworked" in result.conclusion
    assert "gap" not in result.conclusion
