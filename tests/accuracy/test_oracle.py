"""Against values computed in R."""

import json
from pathlib import Path

import pytest

from konsilium.accuracy.answers import Answers
from konsilium.accuracy.evaluation import evaluate_answers, evaluate_counts
from konsilium.accuracy.from_table import evaluate_accuracy
from konsilium.accuracy.settings import Claims, Settings

DATA = Path(__file__).parent / "data"
WDBC = DATA / "wdbc.csv"
levels = pytest.mark.parametrize("level", ["0.95", "0.99"])


def oracle(name):
    return json.loads((DATA / f"{name}.json").read_text("utf-8"))


def cells(row):
    return tuple(round(row[cell]) for cell in ("tp", "fp", "fn", "tn"))


def near(*numbers):
    return pytest.approx([float(number) for number in numbers], rel=1e-8, abs=1e-9)


def triple(estimate):
    return [estimate.value, estimate.low, estimate.high]


@levels
@pytest.mark.parametrize("method", ["wilson", "clopper-pearson"])
def test_proportions_and_f1(level, method):
    for row in oracle("proportions")["data"].values():
        result = evaluate_counts(*cells(row), settings=Settings(confidence=float(level), interval=method))
        for key in ("sensitivity", "specificity", "accuracy", "ppv", "npv", "fpr", "f1_derived"):
            found, wanted = result.algorithms[0].metrics[key.removesuffix("_derived")], row[key]
            if wanted["estimate"] is None:
                assert found.value is None and found.reason
            else:
                assert triple(found) == near(wanted["estimate"], *wanted[method.replace("-", "_")][level])


@levels
def test_likelihood_ratios(level):
    for row in oracle("likelihood_ratios")["data"].values():
        metrics = evaluate_counts(*cells(row), settings=Settings(confidence=float(level))).algorithms[0].metrics
        for found, wanted in ((metrics["lr_positive"], row["lr_pos"]), (metrics["lr_negative"], row["lr_neg"])):
            if wanted["estimate"] in (None, "NaN"):
                assert found.value is None and found.reason
            else:
                assert triple(found) == near(wanted["estimate"], *wanted["koopman_derived"][level])


@levels
def test_prevalence_correction(level):
    for row in oracle("prevalence")["data"].values():
        for at in row["at"]:
            claims, settings = Claims(prevalence=at["prevalence"]), Settings(confidence=float(level))
            metrics = evaluate_counts(*cells(row), claims, settings).algorithms[0].metrics
            assert [metrics["accuracy"].value] == near(at["accuracy"])
            for key in ("ppv", "npv"):
                limits = at["mercaldo_logit"][level][key]
                if at[key] == "NaN":
                    assert metrics[key].value is None
                elif "NaN" in limits or limits[0] == limits[1]:
                    assert [metrics[key].value] == near(at[key])
                    assert 0 <= metrics[key].low < metrics[key].high <= 1
                else:
                    assert triple(metrics[key]) == near(at[key], *limits)


@levels
@pytest.mark.parametrize(("method", "key"), [("logit", "logit_ci_derived"), ("symmetric", "delong_ci")])
def test_auc(level, method, key):
    known, settings = oracle("auc"), Settings(confidence=float(level), auc_interval=method)
    result = evaluate_accuracy(WDBC, "y", list(known["data"]["wdbc"]), settings=settings)
    for name, wanted in known["data"]["wdbc"].items():
        assert triple(result[name].metrics["auc"]) == near(wanted["auc"], *wanted[key][level])
    for wanted in known["edge_cases"].values():
        found = evaluate_answers([Answers("a", wanted["y"], wanted["score"])], settings)["a"].metrics["auc"]
        if wanted["delong_variance"] in (0, "NA"):
            assert [found.value] == near(wanted["auc"])
            assert 0 <= found.low <= found.value <= found.high <= 1 and found.high - found.low > 0.2
        else:
            assert triple(found) == near(wanted["auc"], *wanted[key][level])


@levels
def test_paired_delong(level):
    names = list(oracle("auc")["data"]["wdbc"])
    result = evaluate_accuracy(WDBC, "y", names, settings=Settings(confidence=float(level)))
    found = {(pair.a, pair.b): pair for pair in result.comparisons}
    for wanted in oracle("auc_comparison")["paired"]["wdbc"]:
        pair = found[wanted["a"], wanted["b"]]
        assert pair.p_value == pytest.approx(wanted["p_value"], rel=1e-6, abs=0)
        assert triple(pair.tests["auc"].difference) == near(wanted["difference"], *wanted["difference_ci"][level])


@pytest.mark.parametrize(
    ("key", "claims"),
    [
        ("youden", Claims(criterion="youden")),
        ("balance_derived", Claims(criterion="balance")),
        ("max_sp_at_se_ge_0.9_derived", Claims(criterion="max-specificity", floors={"sensitivity": 0.9})),
        ("max_se_at_sp_ge_0.9_derived", Claims(criterion="max-sensitivity", floors={"specificity": 0.9})),
    ],
)
def test_threshold_criteria(key, claims):
    known = oracle("thresholds")["data"]["wdbc"]
    for found in evaluate_accuracy(WDBC, "y", list(known), claims=claims).algorithms:
        optima = [(row["threshold_observed"], cells(row)) for row in known[found.name][key]]
        assert (found.threshold, found.confusion) in optima
