"""`konsilium monitor`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from konsilium.cli.app import app
from konsilium.cli.options import ConfidenceOption, JsonOption, LanguageOption, ProtocolOption, ReportOption
from konsilium.cli.showing import Output
from konsilium.errors import InputError
from konsilium.language import Phrase

Text = str | None
Many = list[str] | None


@app.command()
def monitor(
    log: Annotated[Path, typer.Argument(help="A row per call: its date, its answer and, if known, the outcome.")],
    plan: Annotated[Path | None, typer.Option(help="Take the claims, inputs and labels from a trial's plan.")] = None,
    algorithm: Annotated[Text, typer.Option(metavar="NAME", help="Which of the plan's algorithms.")] = None,
    outcomes: Annotated[Path | None, typer.Option(help="Table of outcomes that came later, by id.")] = None,
    baseline: Annotated[
        Path | None, typer.Option(help="Table to measure drift from. [default: the log's start]")
    ] = None,
    threshold: Annotated[Text, typer.Option(metavar="T", help="A score at or above it is positive.")] = None,
    declare: Annotated[Many, typer.Option(metavar="METRIC=X", help="Such as sensitivity=0.85.")] = None,
    availability: Annotated[str, typer.Option(metavar="P", help="Required share of calls that get a reply.")] = "0.95",
    max_refusals: Annotated[Text, typer.Option(metavar="P", help="Allowed share of refusals. [default: 0.1]")] = None,
    period: Annotated[Literal["day", "week", "month", "quarter"], typer.Option(help="Length of a period.")] = "month",
    delay: Annotated[int, typer.Option(metavar="DAYS", help="How long outcomes take; newer calls wait.")] = 0,
    since: Annotated[Text, typer.Option(metavar="DATE", help="Earlier alarms are shown, but do not fail it.")] = None,
    inputs: Annotated[Many, typer.Option("--input", metavar="COL", help="Watch for drift. May be repeated.")] = None,
    time: Annotated[Text, typer.Option(metavar="COL", help="Column of dates.")] = None,
    score: Annotated[Text, typer.Option(metavar="COL", help="Column of scores, or of yes and no.")] = None,
    diagnosis: Annotated[Text, typer.Option(metavar="COL", help="Column of diagnoses, in place of --score.")] = None,
    status: Annotated[Text, typer.Option(metavar="COL", help="Column of ok, refused, failed or HTTP codes.")] = None,
    truth: Annotated[Text, typer.Option(metavar="COL", help="Column of outcomes.")] = None,
    call_id: Annotated[Text, typer.Option("--id", metavar="COL", help="Column that joins the outcomes.")] = None,
    patient: Annotated[Text, typer.Option(metavar="COL", help="Column of patients.")] = None,
    positive: Annotated[Text, typer.Option(metavar="LABEL", help="Unless labels are 0/1 or yes/no.")] = None,
    negative: Annotated[Many, typer.Option(metavar="LABEL", help="Each negative label, if several.")] = None,
    refused: Annotated[Many, typer.Option(metavar="LABEL", help="An answer that marks a refusal.")] = None,
    confidence: ConfidenceOption = 0.95,
    report: ReportOption = None,
    protocol: ProtocolOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Watch a production log: availability, refusals, drift, and metrics against the declared ones."""
    from dataclasses import replace

    from konsilium.accuracy.settings import Claims, Settings
    from konsilium.accuracy.statements import parse_limits, parse_number
    from konsilium.reports.trials.monitoring import monitoring_report
    from konsilium.tables.spellings import parse_date
    from konsilium.trials.monitoring import watching
    from konsilium.trials.monitoring.log import LogColumns

    output = Output(as_json, report, language, protocol)
    claims, columns, settings = Claims(), LogColumns(), Settings("monitoring")
    if plan:
        from konsilium.trials.monitoring.planned import from_plan

        claims, columns, settings = from_plan(plan, algorithm)
    claims = replace(
        claims,
        threshold=claims.threshold if threshold is None else parse_number(threshold),
        declared={**claims.declared, **parse_limits(declare or (), "", [""])},
        max_refusals=claims.max_refusals if max_refusals is None else parse_number(max_refusals),
    )
    columns = LogColumns(
        *(time, call_id, patient, score, diagnosis, status, truth or columns.truth),
        inputs=inputs or columns.inputs,
        positive=positive or columns.positive,
        negative=negative or columns.negative,
        refused=refused or (),
        planned=columns.planned and not (truth or inputs),
    )
    start = parse_date(since) if since else None
    if since and (start is None or start != (parse_date(since, month_first=True) or start)):
        raise InputError(Phrase("Write --since as 2025-12-31.", "Запишите --since как 31.12.2025."))
    result = watching.monitor(
        log,
        claims,
        columns=columns,
        outcomes=outcomes,
        baseline=baseline,
        period=period,
        delay=delay,
        availability=parse_number(availability),
        since=start.date() if start else None,
        settings=replace(settings, confidence=confidence),
    )
    output.show(lambda: monitoring_report(result), result.to_json)
    if result.passed is False:
        for finding in result.findings if as_json else ():
            output.note(finding)
        raise typer.Exit(1)
