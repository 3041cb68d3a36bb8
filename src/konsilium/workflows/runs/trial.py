"""A trial as a stored run. Its folder keeps each reply, so that no case is asked twice."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from konsilium.descriptions import validate_description
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.reports.document import Verdict
from konsilium.reports.trials.report import trial_report
from konsilium.storage.database import Database
from konsilium.trials.folder import JOURNAL, MANIFEST, RESULTS
from konsilium.trials.plan import Plan
from konsilium.trials.result import Trial
from konsilium.workflows.runs.systems import find_system
from konsilium.workflows.runs.work import Outcome, Pause, Work, accuracy_headline
from konsilium.workflows.trial import run_trial

_AWAITED = Phrase(
    "Hand the vendor the file below, and nothing else. When it comes back filled in, upload it here.",
    "Передайте производителю только файл ниже. Когда он вернётся заполненным, загрузите его сюда.",
)
_STOPPED = Phrase(
    "The trial stopped before its end. The replies so far are kept.",
    "Испытание остановлено до завершения. Полученные ответы сохранены.",
)
_LEFT = Phrase("Cases still without a reply: {:,}.", "Случаев пока без ответа: {:,}.")
_OBSTACLE = Phrase("The system is out of reach: {}.", "Система недоступна: {}.")


def make_plan(database: Database, settings: Mapping[str, Any]) -> Plan:
    """How the system is reached comes from the register alone."""
    name = settings["system"]
    algorithm = settings["algorithm"] | find_system(database, name).model_dump() | {"name": name}
    return validate_description(settings["plan"] | {"algorithms": [algorithm]}, Plan, name)


def conduct_trial(work: Work) -> Outcome | Pause:
    out = work.folder / ".trial"
    try:
        plan = make_plan(work.database, work.settings)
        trial = run_trial(plan, out, base=work.folder, db=work.database, progress=work.progress, stop=work.stop)
    except InputError as error:
        if not (out / MANIFEST).exists():
            raise
        return Pause(Verdict(error.message, "bad"))  # a wrong file of answers must not cost the trial
    if not trial.finished:
        return Pause(_reason(trial), _contents(trial.awaited))
    files = _contents([*out.glob(f"{RESULTS}/*"), out / MANIFEST, out / JOURNAL])
    return Outcome(trial_report(trial), trial.to_json(), files, accuracy_headline(trial.evaluation))


def _reason(trial: Trial) -> Verdict:
    details: list[str] = [_OBSTACLE.format(each.obstacle) for each in trial.calls if each.obstacle]
    details += [_LEFT.format(each.not_asked) for each in trial.calls if each.not_asked]
    if trial.leakage and not trial.leakage.passed:
        details.append(trial.leakage.conclusion)
    return Verdict(_AWAITED if trial.awaited else _STOPPED, "warning", details)


def _contents(paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in paths}
