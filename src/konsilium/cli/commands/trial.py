"""`konsilium trial`."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from konsilium.cli.app import app
from konsilium.cli.options import JsonOption, LanguageOption, ProtocolOption, ReportOption
from konsilium.cli.output import progress_bar
from konsilium.cli.showing import Output
from konsilium.language import Phrase

_STOPPING = Phrase(
    "Stopping after the calls in progress. Press Ctrl+C again to drop them.",
    "Остановка после текущих обращений. Чтобы прервать и их, нажмите Ctrl+C ещё раз.",
)


@app.command()
def trial(
    plan: Annotated[Path, typer.Argument(help="TOML file: the stage, the data set, the systems and their claims.")],
    out: Annotated[Path, typer.Option(help="Folder for the replies and the protocol. The same folder resumes.")],
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Ask failed cases again; the protocol says so.")
    ] = False,
    db: Annotated[
        str | None,
        typer.Option(envvar="KONSILIUM_DB", help="Keep our algorithms' PPV and NPV there, for their recommendations."),
    ] = None,
    documents: Annotated[bool, typer.Option(help="Write report.html and protocol.docx in the folder.")] = True,
    report: ReportOption = None,
    protocol: ProtocolOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Feed a data set to the systems under test, keep each reply, and write the protocol."""
    from konsilium.reports.trials.report import next_steps, trial_report
    from konsilium.workflows.trial import run_trial, write_trial_reports

    output = Output(as_json, report, language, protocol)
    with _stop_on_signal(output) as stop, progress_bar(Phrase("Cases", "Случаи")) as progress:
        result = run_trial(plan, out, db=db, retry_failed=retry_failed, progress=progress, stop=stop)
    paused = stop.is_set() and not result.finished
    has_results = not (paused or result.awaited) and any(each.answered or each.refused for each in result.calls)
    written = write_trial_reports(result, output.language, output.protocol) if has_results and documents else []
    if has_results or as_json:
        output.show(lambda: trial_report(result), result.to_json)
    for path in written:
        output.note(Phrase("Wrote {}", "Записан файл {}").format(path))
    for step in next_steps(result):
        output.note(step)
    if result.passed is False:
        for algorithm in result.evaluation.algorithms if as_json and has_results else ():
            for objection in algorithm.objections:
                output.note(Phrase("{}: {}", "{}: {}").format(algorithm.name, objection))
        raise typer.Exit(1)


@contextmanager
def _stop_on_signal(output: Output) -> Iterator[threading.Event]:
    """The first signal lets the calls in progress be recorded, so that no case is asked twice."""
    stop = threading.Event()

    def handle(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()
        output.note(_STOPPING)

    earlier = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
