"""Section 7 beside scikit-learn and scipy."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.stats import bootstrap
from sklearn.metrics import roc_auc_score

from benchmarks.harness import Row, print_rows, scratch, time_call, time_command, time_program
from konsilium.accuracy.answers import Answers, Cases
from konsilium.accuracy.evaluation import evaluate_answers
from konsilium.accuracy.settings import Claims
from konsilium.stats.auc import auc

_PEER_SCRIPT = """
import sys, pandas
from sklearn.metrics import confusion_matrix, roc_auc_score
table = pandas.read_csv(sys.argv[1])
print(roc_auc_score(table.y, table.score), confusion_matrix(table.y, table.score >= 0.5))
"""
_PEER_NAME = "pandas and scikit-learn, AUC and matrix without intervals"


def _cases(size: int) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    generator = np.random.default_rng(size)
    truth = generator.random(size) < 0.3
    return truth, 1 / (1 + np.exp(1 - generator.normal(1.5 * truth)))


def _library() -> Iterator[Row]:
    for size in (1_000, 1_000_000, 10_000_000):
        truth, scores = _cases(size)
        repeats = 1 if size > 10**6 else 5
        peer = ("roc_auc_score alone", time_call(partial(roc_auc_score, truth, scores), repeats))
        rows = f"{size:,} rows"
        yield Row("AUC with DeLong's interval", "library", rows, time_call(partial(auc, truth, scores), repeats), *peer)
        everything = partial(evaluate_answers, [Answers("model", truth, scores, Claims(threshold=0.5))])
        yield Row("All ten metrics, curves and calibration", "library", rows, time_call(everything, repeats), *peer)

    truth, scores = _cases(10_000)
    options = {"paired": True, "vectorized": False, "method": "percentile", "n_resamples": 2000}
    yield Row(
        "2,000 resamples of AUC",
        "library",
        "10,000 rows",
        time_call(partial(auc, truth, scores, method="bootstrap")),
        "scipy.stats.bootstrap over roc_auc_score",
        time_call(partial(bootstrap, (truth, scores), roc_auc_score, **options), 1),
    )
    for size in (10_000, 100_000):
        answers = [Answers("model", *_cases(size), Claims(threshold=0.5))]
        by_patient = partial(evaluate_answers, answers, cases=Cases(patients=np.arange(size) // 4))
        yield Row("All ten metrics, patients resampled", "library", f"{size:,} rows", time_call(by_patient, 1))


def _command(folder: Path) -> Iterator[Row]:
    for size in (1_000, 1_000_000, 10_000_000):
        truth, scores = _cases(size)
        path, repeats = folder / "answers.csv", 1 if size > 10**6 else 3
        pl.DataFrame({"id": np.arange(size), "y": truth.astype(np.int8), "score": scores}).write_csv(path)
        words = ["metrics", path, "--truth", "y", "--score", "score", "--threshold", 0.5]
        peer = time_program([sys.executable, "-c", _PEER_SCRIPT, path], repeats)
        rows = f"{size:,} rows of CSV"
        yield Row("metrics", "command", rows, time_command(*words, "--json", repeats=repeats), _PEER_NAME, peer)
        if size == 1_000:
            yield Row("metrics with a protocol", "command", rows, time_command(*words, "--report", folder / "p.docx"))


def measure() -> Iterator[Row]:
    yield from _library()
    with scratch() as folder:
        yield from _command(Path(folder))


if __name__ == "__main__":
    print_rows(measure())
