"""Seeded simulations: how often a 95% interval covers the truth. `pytest -s` prints the shares."""

from collections import Counter
from statistics import NormalDist

import numpy as np
import pytest

from konsilium.accuracy.confusion import Confusion
from konsilium.accuracy.intervals import answer_metrics, confusion_metrics
from konsilium.accuracy.settings import Settings
from konsilium.stats.auc import auc, resampled_auc
from konsilium.stats.paired import delong_test, mcnemar_test
from konsilium.stats.proportions import proportion
from konsilium.stats.roc import RocCurve, placements

NORMAL = NormalDist()


def check(title, runs, simulate, truths):
    generator, covered = np.random.default_rng(1), Counter()
    for _ in range(runs):
        found = simulate(generator)
        covered.update(name for name, truth in truths.items() if found[name].low <= truth <= found[name].high)
    shares = {name: covered[name] / runs for name in truths}
    print(title, {name: round(100 * share, 1) for name, share in shares.items()})
    assert all(0.93 <= share <= 0.97 for share in shares.values()), shares


def true_metrics(se, sp, prevalence):
    tp, fp, fn, tn = se * prevalence, (1 - sp) * (1 - prevalence), (1 - se) * prevalence, sp * (1 - prevalence)
    ratios = {"lr_positive": se / (1 - sp), "lr_negative": (1 - se) / sp, "f1": 2 * tp / (2 * tp + fp + fn)}
    return {"sensitivity": se, "accuracy": tp + tn, "ppv": tp / (tp + fp), "npv": tn / (tn + fn)} | ratios


@pytest.mark.parametrize(("area", "sensitivity"), [(0.7, 0.7), (0.85, 0.85), (0.95, 0.95)])
def test_auc_and_sensitivity(area, sensitivity):
    gap = 2**0.5 * NORMAL.inv_cdf(area)

    def simulate(generator):
        truth = generator.random(300) < 0.35
        scores = generator.normal(gap * truth)
        found = np.sum(scores[truth] >= gap - NORMAL.inv_cdf(sensitivity))
        return {"auc": auc(truth, scores), "sensitivity": proportion(found, truth.sum())}

    check(f"300 cases, truth {area}", 3000, simulate, {"auc": area, "sensitivity": sensitivity})


def test_classes_sampled_apart():
    def simulate(generator):
        ill, healthy = generator.integers(100, 200, 2)
        tp, tn = generator.binomial(ill, 0.85), generator.binomial(healthy, 0.9)
        return confusion_metrics(Confusion(tp, healthy - tn, ill - tp, tn), Settings(), 0.05)

    check("prevalence 0.05", 2000, simulate, true_metrics(0.85, 0.9, 0.05))


def test_repeated_patients():
    gap = 1.6

    def simulate(generator):
        units = np.repeat(np.arange(120), generator.integers(1, 6, 120))
        truth = (generator.random(120) < 0.4)[units]
        scores, other = (
            gap * truth + 0.8 * generator.normal(size=(2, 120))[:, units] + 0.6 * generator.normal(size=(2, len(units)))
        )
        curve = RocCurve.from_scores(truth, scores)
        return answer_metrics(truth, scores >= gap / 2, units, Settings(), None)[1] | {
            "auc": resampled_auc(curve, truth, scores, units, 0.95, "logit", 200, 0),
            "delong": delong_test(truth, placements(truth, scores), placements(truth, other), units=units).difference,
            "mcnemar": mcnemar_test((scores >= gap / 2) == truth, (other >= gap / 2) == truth, units=units).difference,
        }

    right = NORMAL.cdf(gap / 2)
    truths = true_metrics(right, right, 0.4) | {"auc": NORMAL.cdf(gap / 2**0.5), "delong": 0, "mcnemar": 0}
    check("120 patients with 1–5 rows", 1500, simulate, truths)
