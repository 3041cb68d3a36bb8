import json
from pathlib import Path

import numpy as np
import pytest

from konsilium.accuracy.evaluation import evaluate_counts
from konsilium.accuracy.settings import Claims, Settings
from konsilium.datasets import power
from konsilium.datasets.sizing import SizeGoals, plan_size
from konsilium.stats.auc import auc
from konsilium.stats.proportions import proportion

R = json.loads((Path(__file__).parent / "data/sample_size.json").read_text())


@pytest.mark.parametrize("case", R["auc"])
def test_auc_against_a_half_equals_proc(case):
    goals = SizeGoals(
        expected={"auc": case["auc"]},
        declared={"auc": 0.5},
        prevalence=1 / (1 + case["kappa"]),
        power=case["power"],
        confidence=1 - case["alpha"],
    )
    (requirement,) = plan_size(goals).requirements
    assert requirement.textbook == pytest.approx(case["n_cases"], rel=1e-9)
    assert requirement.positives >= case["n_cases"] and requirement.negatives >= case["n_controls"]


@pytest.mark.parametrize("case", R["buderer"])
def test_the_normal_size_equals_epir(case):
    expected = {"sensitivity": case["se"], "specificity": case["sp"]}
    se, sp = plan_size(
        SizeGoals(expected=expected, half_width=case["half_width"], confidence=case["level"])
    ).requirements
    assert se.textbook / case["prevalence"] == pytest.approx(case["n_for_se_fractional"], rel=1e-9)
    assert sp.textbook / (1 - case["prevalence"]) == pytest.approx(case["n_for_sp_fractional"], rel=1e-9)


@pytest.mark.parametrize("case", R["exact_claim_derived"])
def test_an_exact_claim_equals_r(case):
    method = case["level"], "clopper-pearson"
    assert power.size_for_claim(case["p0"], case["p1"], case["power"], *method) == (case["n_first"], case["n_stable"])
    first = np.array([case["n_first"]])
    assert power.successes_needed(first, case["p0"], *method) == case["successes_needed"]
    assert power.claim_power(first, case["p0"], case["p1"], *method) == pytest.approx(case["achieved_power"])


@pytest.mark.parametrize("method", ["wilson", "clopper-pearson"])
@pytest.mark.parametrize(("declared", "expected"), [(0.81, 0.9), (0.1, 0.3), (0.97, 0.999)])
def test_the_planned_right_answers_are_just_enough_for_the_verdict(method, declared, expected):
    goals = SizeGoals(expected={"sensitivity": expected}, declared={"sensitivity": declared}, interval=method)
    (needed,) = plan_size(goals).requirements

    def status(right):
        claims = Claims(declared={"sensitivity": declared})
        result = evaluate_counts(right, 1, needed.positives - right, 9, claims, Settings(interval=method))
        return result.algorithms[0].targets[0].status

    assert status(needed.right_answers) == "confirmed" != status(needed.right_answers - 1)


@pytest.mark.parametrize("method", ["wilson", "clopper-pearson"])
@pytest.mark.parametrize("expected", [0.5, 0.9, 0.995])
def test_a_width_is_reached_and_not_a_case_sooner(method, expected):
    size = power.size_for_width(expected, 0.04, 0.95, method)
    enough, fewer = (proportion(expected * n, n, method=method) for n in (size, size - 1))
    assert enough.high - enough.low <= 0.08 < fewer.high - fewer.low


@pytest.mark.parametrize(
    ("minimum", "shift", "prevalence"), [(0.81, 1.8124, 0.2), (0.5, 0.7416, 0.5), (0.88, 2.3262, 0.5)]
)
def test_the_verdicts_auc_interval_has_the_planned_power(minimum, shift, prevalence):
    expected = {1.8124: 0.9, 0.7416: 0.7, 2.3262: 0.95}[shift]
    plan = plan_size(SizeGoals(expected={"auc": expected}, declared={"auc": minimum}, prevalence=prevalence))
    rng, truth = np.random.default_rng(0), np.arange(plan.positives + plan.negatives) < plan.positives
    shown = np.mean([auc(truth, rng.normal(size=len(truth)) + shift * truth).low > minimum for _ in range(1000)])
    assert 0.77 <= shown <= 0.98


def test_prevalence_and_refusals_raise_the_number_to_enrol():
    claim = {"expected": {"sensitivity": 0.9}, "declared": {"sensitivity": 0.81}, "interval": "clopper-pearson"}
    assert plan_size(SizeGoals(**claim)).total == 138
    assert plan_size(SizeGoals(**claim, prevalence=0.2)).total == 690
    plan = plan_size(SizeGoals(**claim, prevalence=0.2, refusals=0.1))
    assert plan.total == 767
    answered = np.random.default_rng(0).binomial(plan.assured_total, 0.18, 100_000)
    assert np.mean(answered >= 138) == pytest.approx(0.9, abs=0.006)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--expect sensitivity=0.8 --declare sensitivity=0.85", "above the declared"),
        ("--expect sensitivity=0.8", "needs a goal"),
        ("--expect sensitivity=0.8 --half-width 0.0001", "More than 200,000"),
        ("--expect sensitivity=0.8 --half-width 0.1 --prevalence 20", "prevalence"),
    ],
)
def test_an_impossible_goal_is_refused(run, words, message):
    done = run("dataset", "size", *words.split())
    assert done.returncode == 2 and message in done.stderr
