"""A trial with its protocol."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from konsilium.language import Language
from konsilium.progress import Progress, no_progress
from konsilium.reports.files import write_report
from konsilium.reports.trials.report import trial_report
from konsilium.tables.reader import TableSource
from konsilium.trials.folder import PROTOCOL, REPORT
from konsilium.trials.plan import Plan, read_plan
from konsilium.trials.result import Trial
from konsilium.trials.running import PreparedTrial, conduct, prepare

if TYPE_CHECKING:
    from konsilium.reports.protocol import Protocol
    from konsilium.storage.database import DatabaseSource


def run_trial(
    plan: str | Path | Plan,
    out: str | Path,
    *,
    base: str | Path | None = None,
    data: TableSource | None = None,
    functions: Mapping[str, Callable[..., object]] | None = None,
    db: "DatabaseSource | None" = None,
    retry_failed: bool = False,
    progress: Progress = no_progress,
    stop: threading.Event | None = None,
) -> Trial:
    """Feed every case to each system of the plan, and judge the replies. The same call resumes a trial.

    The plan's paths start from `base`, by default its own folder. `data` stands in for its data set, and `functions`
    for the `python:` systems of the algorithms that they name. `stop` ends the run after the calls in progress.
    With `db`, the results of our own algorithms are kept there, for their recommendations to carry (7.2.6).
    """
    if not isinstance(plan, Plan):
        base, plan = base or Path(plan).parent, read_plan(plan)
    prepared = prepare(plan, Path(base or "."), data, functions or {}, db)
    trial = conduct(prepared, Path(out), retry_failed, progress, stop or threading.Event())
    # Leaked cases flatter a model, and a doctor must not be shown such figures.
    if db is not None and trial.finished and not (trial.leakage and trial.leakage.leaks):
        _keep_for_advice(prepared, trial, db)
    return trial


def _keep_for_advice(prepared: PreparedTrial, trial: Trial, db: "DatabaseSource") -> None:
    for system, result in zip(prepared.systems, trial.evaluation.algorithms, strict=True):
        if system.algorithm is None or result.threshold is None or not result.answered or result.exploratory:
            continue
        from konsilium.algorithms.trial_results import record_trial

        positives, _ = trial.achieved[result.name]
        record_trial(
            db,
            system.algorithm,
            trial=trial.sha256,
            stage=trial.plan.stage,
            threshold=result.threshold,
            ppv=result.metrics["ppv"],
            npv=result.metrics["npv"],
            prevalence=result.claims.prevalence or positives / result.answered,
            cases=result.answered,
            passed=result.passed,
        )


def write_trial_reports(
    trial: Trial, language: Language | None = None, protocol: "str | Path | Protocol | None" = None
) -> list[Path]:
    """The report and the protocol, in the trial's folder."""
    report, paths = trial_report(trial), [trial.folder / REPORT, trial.folder / PROTOCOL]
    for path in paths:
        write_report(report, path, language, protocol)
    return paths
