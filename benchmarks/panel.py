"""Speed of `konsilium panel`. No package computes RPAD, so the peer is the script that one would write instead."""

import csv
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from scipy import stats

from benchmarks.harness import CORPORA, Row, print_rows, scratch, time_call, time_command
from konsilium.panel.evaluation import evaluate_panel

EXAMPLE = Path(str(files("konsilium") / "examples" / "panel_answers.csv"))
EXPERTS = [f"doctor_{number}" for number in range(1, 8)]
MODELS = [f"model_{number}" for number in range(1, 11)]
OPENINGS = ["", "Вероятно, ", "Подозрение: ", "Не исключается ", "Ds: ", "Предварительно: ", "Возможно, ", "Скорее "]
ENDINGS = ["", "?", ", лёгкое течение", ", средней тяжести", " (по жалобам)", ", впервые", ", под вопросом", ", н/у"]


def write_study(path: Path, cases: int, wordings: Sequence[str]) -> int:
    """Each case draws on 30 wordings; about 5,000 are used in 360 cases. Returns their exact number."""
    pick = random.Random(cases)
    pool = pick.sample(wordings, min(len(wordings), 7200 * cases // 360))
    rows = []
    for case in range(cases):
        candidates = pick.sample(pool, 30)
        for rater in EXPERTS + MODELS:
            ranked = sorted(candidates, key=lambda name: pick.expovariate(1) * (candidates.index(name) + 8))
            rows += [(case, rater, rank, name) for rank, name in enumerate(ranked[:3], 1)]
    table = pl.DataFrame(rows, schema=["case", "rater", "rank", "diagnosis"], orient="row")
    table.write_csv(path)
    return table["diagnosis"].n_unique()


@np.errstate(divide="ignore", invalid="ignore")
def plain_script(path: Path, experts: Sequence[str]) -> list[object]:
    """Exact matching with sets, and RPAD and RRAD alone, with one vectorised `scipy.stats.bootstrap` for each."""
    lists: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            lists[row["rater"]][row["case"]] += [row["diagnosis"].lower()] * bool(row["diagnosis"])
    cases = list(lists[experts[0]])

    def shared(a: str, b: str, k: int) -> list[int]:
        return [len(set(lists[a][case][:k]) & set(lists[b][case][:k])) for case in cases]

    def scores(*pairs: np.ndarray, axis: int) -> np.ndarray:
        own, among = np.split(np.array([pair.mean(axis) for pair in pairs]), [len(experts)])
        return np.array(
            [
                ((1 - h) * own.max(0) + h * own.mean(0)) / ((1 - h) * among.min(0) + h * among.mean(0))
                for h in (0, 0.5, 1)
            ]
        )

    intervals = []
    for k in (1, 2, 3):
        among = [shared(a, b, k) for a, b in combinations(experts, 2)]
        for model in set(lists) - set(experts):
            counts = np.array([shared(model, expert, k) for expert in experts] + among)
            for values in (counts, np.minimum(counts, 1)):
                intervals.append(stats.bootstrap(values, scores, paired=True, n_resamples=2000, method="percentile"))
    return intervals


def _rows(path: Path, experts: Sequence[str], size: str, peer: bool) -> Iterator[Row]:
    named = [word for expert in experts for word in ("--expert", expert)]
    timing = time_call(lambda: evaluate_panel(path, experts, matcher="exact"))
    script = time_call(lambda: plain_script(path, experts), repeats=1) if peer else None
    yield Row("panel, exact matcher", "library", size, timing, "script on scipy.stats.bootstrap", script)
    for matcher in ("exact", "builtin"):
        timing = time_command("panel", path, *named, "--matcher", matcher, "--json", repeats=2)
        yield Row(f"panel, {matcher} matcher", "command", size, timing)


def measure() -> Iterator[Row]:
    example = pl.read_csv(EXAMPLE)
    doctors = [rater for rater in example["rater"].unique().sort() if rater.startswith("врач")]
    yield from _rows(EXAMPLE, doctors, "the example: 40 cases, 4 experts, 3 models", peer=True)
    if CORPORA:
        yield from _rows(CORPORA / "avey/answers.csv", EXPERTS[:3], "Avey: 400 cases, 3 experts, 7 models", peer=True)
    names = example["diagnosis"].unique().sort()
    wordings = [opening + name + ending for name in names for opening in OPENINGS for ending in ENDINGS]
    with scratch() as folder:
        for cases in (360, 3600):
            path = Path(folder, f"{cases}.csv")
            size = f"{cases:,} cases, 7 experts, 10 models, {write_study(path, cases, wordings):,} strings"
            yield from _rows(path, EXPERTS, size, peer=cases == 360)
        named = [word for expert in EXPERTS for word in ("--expert", expert)]
        timing = time_command("panel", Path(folder, "360.csv"), *named, "--report", Path(folder, "report.html"))
        yield Row("panel, builtin matcher, HTML report", "command", "360 cases, 7 experts, 10 models", timing)


if __name__ == "__main__":
    print_rows(measure())
