"""The kinds of run. Each makes the library call that its command makes."""

from collections.abc import Callable
from typing import Any

from konsilium.accuracy.from_table import evaluate_accuracy
from konsilium.accuracy.settings import Claims, Settings
from konsilium.language import Phrase
from konsilium.panel.evaluation import evaluate_panel
from konsilium.records.processing import process_patients
from konsilium.records.profiles import list_patients
from konsilium.records.quality import check_quality
from konsilium.reports.accuracy.report import accuracy_report
from konsilium.reports.document import Cell, Grid, Verdict
from konsilium.reports.panel.report import panel_report
from konsilium.reports.records.quality import quality_report
from konsilium.reports.trials.monitoring import monitoring_report
from konsilium.trials.monitoring.log import LogColumns
from konsilium.trials.monitoring.watching import monitor
from konsilium.workflows.runs.trial import conduct_trial
from konsilium.workflows.runs.work import Outcome, Pause, Work, accuracy_headline
from konsilium.workflows.studies.exports import table_file

_PATIENTS_AT_ONCE = 500
_STOPPED = Phrase("The check stopped before its end.", "Проверка остановлена до завершения.")


def _accuracy(work: Work) -> Outcome:
    given = work.settings
    claims = {name: Claims(**own) for name, own in given["claims"].items()}
    evaluation = evaluate_accuracy(
        work.folder / given["table"], claims=claims, settings=Settings(**given["settings"]), **given["columns"]
    )
    return Outcome(accuracy_report(evaluation), evaluation.to_json(), headline=accuracy_headline(evaluation))


def _panel(work: Work) -> Outcome:
    tables: dict[str, Any] = {name: work.paths(name) for name in ("answers", "judgements", "cases")}
    result = evaluate_panel(**{**work.settings, **tables}, progress=work.progress)
    lists = {"doubtful-pairs.xlsx": result.doubtful_table(), "lone-cases.xlsx": result.lone_table()}
    files = {name: table_file(frame, ".xlsx") for name, frame in lists.items() if frame.height}
    header = [Phrase("Model", "Модель"), Phrase("Cases", "Случаев"), f"RPAD@{result.k}", f"RRAD@{result.k}"]
    rows: list[list[Cell]] = [[one.name, result.cases, one.score().rpad, one.score().rrad] for one in result.models]
    return Outcome(panel_report(result), result.to_json(), files, Grid(header, rows))


def _monitoring(work: Work) -> Outcome:
    given = work.settings
    result = monitor(
        work.folder / given["table"],
        Claims(**given["claims"]),
        columns=LogColumns(**given["columns"]),
        outcomes=work.path("outcomes"),
        baseline=work.path("baseline"),
        settings=Settings("monitoring"),
        **given["settings"],
    )
    return Outcome(monitoring_report(result), result.to_json())


def _quality(work: Work) -> Outcome | Pause:
    """Records that wait for extraction could be checked only in part, so they are processed first."""
    after = ""
    while patients := list_patients(work.database, after=after, limit=_PATIENTS_AT_ONCE):
        if work.stop.is_set():
            return Pause(Verdict(_STOPPED, "warning"))
        process_patients(work.database, patients, work.extractor())
        after = patients[-1]
    result = check_quality(work.database, work.settings["period"], progress=work.progress)
    return Outcome(quality_report(result), result.to_json())


JOBS: dict[str, Callable[[Work], Outcome | Pause]] = {
    "accuracy": _accuracy,
    "panel": _panel,
    "trial": conduct_trial,
    "monitoring": _monitoring,
    "quality": _quality,
}
KIND_NAMES = {
    "accuracy": Phrase("Accuracy", "Точность"),
    "panel": Phrase("Panel of doctors", "Сравнение с врачами"),
    "trial": Phrase("Trial", "Испытание"),
    "monitoring": Phrase("Monitoring", "Мониторинг"),
    "quality": Phrase("Quality of records", "Качество записей"),
}
"""The kinds that are listed among the reports."""
