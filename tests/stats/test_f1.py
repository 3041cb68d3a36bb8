import numpy as np

from konsilium.stats.f1 import pooled_f1


def test_the_interval_covers_when_errors_come_together():
    draw = np.random.default_rng(0)

    def lines(count):
        sizes = draw.integers(1, 7, count)
        hits = draw.binomial(sizes, draw.beta(2, 0.7, count))
        return hits, 2 * (sizes - hits)

    truth = pooled_f1(*lines(500_000)).value
    intervals = [pooled_f1(*lines(100)) for _ in range(1000)]
    assert 0.93 <= np.mean([estimate.low <= truth <= estimate.high for estimate in intervals]) <= 0.975


def test_no_answers_give_no_figure():
    assert pooled_f1([0, 0], [0, 0]).value is None
