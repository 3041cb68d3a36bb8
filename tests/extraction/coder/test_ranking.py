import numpy as np
import pytest

from konsilium.extraction.coder.ranking import Ranker


def test_gradients_are_those_of_finite_differences():
    draw = np.random.default_rng(0)
    weights = [draw.normal(size=shape) for shape in ((2, 3, 4), (2, 1, 4), (2, 4, 2), (2, 1, 2))]
    ranker, rows, answers = Ranker(*weights), draw.normal(size=(2, 5, 3)), draw.random((2, 5, 2))

    def loss():
        said = ranker.layers(rows)[1]
        return -(answers * np.log(said) + (1 - answers) * np.log(1 - said)).sum()

    for weight, gradient in zip(weights, ranker.gradients(rows, answers), strict=True):
        for at in np.ndindex(weight.shape):
            before = loss()
            weight[at] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(gradient[at], abs=1e-3)


def test_ranks_recover_known_probabilities_from_unscaled_columns():
    draw = np.random.default_rng(0)
    rows = draw.normal([100, 0], [20, 1], (20_000, 2)).astype(np.float32)
    truth = 1 / (1 + np.exp(-(rows[:, 0] - 100) / 20 + np.abs(rows[:, 1])))
    ranker = Ranker.fit(rows, (draw.random(len(rows)) < truth)[:, None].astype(np.float32), 0)
    assert np.abs(ranker(rows) - truth).mean() < 0.03
