"""`konsilium profile`."""

import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from konsilium.cli.app import app
from konsilium.cli.options import DatabaseOption, JsonOption, LanguageOption, ReportOption
from konsilium.cli.showing import Output

if TYPE_CHECKING:
    from konsilium.reports.document import Report

_DAYS = ["%Y-%m-%d", "%d.%m.%Y"]
_MOMENTS = ["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M"]


@app.command()
def profile(
    patient: Annotated[str, typer.Argument(help="The patient's id, as in the records.")],
    db: DatabaseOption,
    on: Annotated[
        datetime.datetime | None, typer.Option(formats=_DAYS, metavar="DATE", help="Only records dated up to this day.")
    ] = None,
    received_by: Annotated[
        datetime.datetime | None,
        typer.Option(formats=_MOMENTS, metavar="TIME", help="Only what had arrived by then, such as 2025-03-05T18:00."),
    ] = None,
    history: Annotated[bool, typer.Option("--history", help="Print every value, not only the current ones.")] = False,
    table: Annotated[Path | None, typer.Option(help="Write the history as a table.")] = None,
    fhir: Annotated[Path | None, typer.Option(help="Write a FHIR R4 bundle.")] = None,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """A patient's features over time, each with its source sentence, and the conflicts among them."""
    import orjson

    from konsilium.records.profiles import read_profile

    def describe() -> "Report":
        from konsilium.reports.records.profile import profile_report

        return profile_report(result, history)

    output = Output(as_json, report, language)
    result = read_profile(patient, db, on=on, received_by=received_by and received_by.astimezone())
    if table:
        from konsilium.tables.writer import write_table

        write_table(result.to_frame(), table)
    if fhir:
        fhir.write_bytes(orjson.dumps(result.to_fhir(), option=orjson.OPT_INDENT_2))
    output.show(describe, result.to_json)
