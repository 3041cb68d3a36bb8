"""`konsilium advise` and `konsilium algorithms`."""

from pathlib import Path
from typing import Annotated

import typer

from konsilium.cli.app import app
from konsilium.cli.options import DatabaseOption, JsonOption, LanguageOption, ReportOption
from konsilium.cli.showing import Output
from konsilium.errors import InputError
from konsilium.language import Phrase


@app.command()
def advise(
    patient: Annotated[str, typer.Argument(help="The patient's id.")],
    db: DatabaseOption,
    on: Annotated[str | None, typer.Option(help="Advise as of this date. [default: today]")] = None,
    algorithm: Annotated[list[str] | None, typer.Option(help="Run only this one. May be repeated.")] = None,
    prepared: Annotated[bool, typer.Option("--prepared", help="Show what `process` stored.")] = False,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run the algorithms on a patient's profile."""
    from konsilium.reports.advice import advice_report
    from konsilium.tables.spellings import parse_date
    from konsilium.workflows import advice

    output = Output(as_json, report, language)
    day = parse_date(on) if on else None
    if on and (day is None or "/" in on):
        raise InputError(Phrase("--on takes a date such as 2025-03-31.", "После --on нужна дата вида 31.03.2025."))
    result = advice.advise(patient, db, on=day and day.date(), algorithms=algorithm or (), prepared=prepared)
    output.show(lambda: advice_report(result), lambda: result.to_json(language or "en"))


@app.command()
def algorithms(
    db: Annotated[
        str | None, typer.Option(envvar="KONSILIUM_DB", help="Also list this database's models and trials.")
    ] = None,
    register: Annotated[Path | None, typer.Option(help="Add a trained model: its JSON file or folder.")] = None,
    remove: Annotated[str | None, typer.Option(help="Remove a registered model by its name.")] = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the algorithms with their inputs and population, or register a trained model."""
    from konsilium.algorithms.registry import list_algorithms, register_model, remove_model
    from konsilium.algorithms.trial_results import last_trials
    from konsilium.reports.advice import algorithms_report

    output = Output(as_json, language=language)
    if (register or remove) and not db:
        raise InputError(Phrase("Name the database with --db.", "Укажите базу данных: --db."))
    if remove and db:
        remove_model(remove, db)
        output.note(Phrase("Removed {}.", "Удалена модель {}.").format(remove))
    listed = [register_model(register, db)] if register and db else list_algorithms(db)
    trials = last_trials(db) if db else {}
    output.show(
        lambda: algorithms_report(listed, trials),
        lambda: {"algorithms": [item.to_json(language or "en") for item in listed]},
    )
