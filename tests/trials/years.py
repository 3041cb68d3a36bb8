"""Simulated years of a system in use, with a sensitivity of 0.85 and a specificity of 0.81 unless told otherwise."""

from statistics import NormalDist

import numpy as np
import polars as pl

from konsilium.accuracy.settings import Claims
from konsilium.trials.monitoring.log import LogColumns

CLAIMS = Claims(threshold=0.0, declared={"sensitivity": 0.85, "specificity": 0.81})
COLUMNS = LogColumns(inputs=("age", "sex"))
JULY = 181


def year(seed, calls=3600, fall=0.0, failures=0.01, refusals=0.03):
    """Three calls in ten are for the ill. From July, the sensitivity is lower by `fall`."""
    random, quantile = np.random.default_rng(seed), NormalDist().inv_cdf
    day, ill, fate = np.sort(random.integers(0, 365, calls)), random.random(calls) < 0.3, random.random(calls)
    mean = np.where(ill, np.where(day < JULY, quantile(0.85), quantile(0.85 - fall)), -quantile(0.81))
    return pl.DataFrame(
        {
            "id": np.arange(calls),
            "date": np.datetime64("2025-01-01") + day,
            "age": random.normal(55, 12, calls).round(),
            "sex": pl.Series(["f", "m"]).gather(random.integers(0, 2, calls)),
            "status": pl.Series(["failed", "refused", "ok"]).gather(
                np.searchsorted([failures, failures + refusals], fate)
            ),
            "score": random.normal(mean),
            "outcome": ill,
        }
    )
