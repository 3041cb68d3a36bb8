import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import bootstrap
from sklearn.metrics import roc_auc_score, roc_curve

from konsilium.stats.auc import auc, resample_areas
from konsilium.stats.paired import holm
from konsilium.stats.resampling import percentile_limits, resample_counts
from konsilium.stats.roc import RocCurve, placements

rows = st.lists(st.tuples(st.booleans(), st.integers(-4, 8)), max_size=30).map(
    lambda drawn: np.array([*drawn, (1, 0), (0, 1), (1, 2), (0, 3)], dtype=float).T
)


@given(rows)
def test_the_curve_area_and_variance_match_their_definitions(columns):
    truth, scores = columns[0] == 1, columns[1]
    curve = RocCurve.from_scores(truth, scores)
    fpr, tpr, thresholds = roc_curve(truth, scores, drop_intermediate=False)
    assert np.allclose(
        [curve.fp / curve.negatives, curve.tp / curve.positives, curve.thresholds],
        np.array([fpr, tpr, thresholds])[:, 1:],
    )
    wins = (np.sign(scores[truth][:, None] - scores[~truth]) + 1) / 2
    assert curve.area == pytest.approx(wins.mean())
    assert curve.delong_variance() == pytest.approx(
        sum(wins.mean(axis).var(ddof=1) / len(wins.mean(axis)) for axis in (0, 1))
    )
    assert np.allclose(placements(truth, scores)[truth], wins.mean(1))
    assert np.allclose(placements(truth, scores)[~truth], wins.mean(0))


@given(rows, st.booleans())
def test_each_resampled_area_is_the_area_of_that_resample(columns, paired_rows):
    truth, scores = columns[0] == 1, columns[1]
    units = np.arange(len(truth)) // (1 + paired_rows)
    areas = resample_areas(truth, scores, units if paired_rows else None, 3, seed=5)
    for area, counts in zip(areas, next(resample_counts(units.max() + 1, 3, seed=5)), strict=True):
        drawn = np.repeat(np.arange(len(truth)), counts[units])
        wanted = roc_auc_score(truth[drawn], scores[drawn]) if len(set(truth[drawn])) == 2 else np.nan
        assert area == pytest.approx(wanted, nan_ok=True)


def test_the_bootstrap_interval_agrees_with_scipy():
    generator = np.random.default_rng(0)
    truth = generator.random(150) < 0.4
    scores = generator.normal(truth)

    def area(y, s):
        return np.mean(s[y == 1][:, None] > s[y == 0])

    wanted = bootstrap(
        (truth, scores), area, paired=True, method="percentile", n_resamples=2000, random_state=generator
    )
    found = auc(truth, scores, method="bootstrap")
    assert (found.low, found.high) == pytest.approx(wanted.confidence_interval, abs=0.01)


def test_percentile_limits_skip_undefined_draws_and_bear_infinite_ones():
    draws = np.column_stack([np.r_[np.arange(201.0), [np.nan] * 99], np.r_[np.ones(200), [np.inf] * 100]])
    assert np.array_equal(percentile_limits(draws), [[5, 1], [195, np.inf]])


def test_holm():
    assert holm([0.04, None, 0.01, 0.03]) == [pytest.approx(0.06), None, pytest.approx(0.03), pytest.approx(0.06)]
