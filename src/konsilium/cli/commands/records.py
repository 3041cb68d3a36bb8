"""`konsilium ingest`, `process`, `verify`, `quality` and `deidentify`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from konsilium.cli.app import app
from konsilium.cli.options import DatabaseOption, JsonOption, LanguageOption, ReportOption
from konsilium.cli.output import print_json, progress_bar
from konsilium.cli.showing import Output
from konsilium.language import Phrase
from konsilium.text.collector import spare_collector_until_exit

Sources = Annotated[list[Path], typer.Argument(help="Tables, СЭМД (CDA) files, FHIR bundles, or folders of them.")]


@app.command()
def ingest(
    sources: Sources,
    db: DatabaseOption,
    supplier: Annotated[str | None, typer.Option(help="Who sent them, where a table's column does not say.")] = None,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check de-identified records and store them unchanged. Status 1 if any is rejected."""
    from konsilium.records import intake
    from konsilium.reports.records.intake import intake_report

    spare_collector_until_exit()
    output = Output(as_json, report, language)
    with progress_bar("Taking in") as progress:
        result = intake.ingest(sources, db, supplier=supplier, progress=progress)
    output.show(lambda: intake_report(result, whole=bool(report)), result.to_json)
    raise typer.Exit(bool(result.rejected))


@app.command()
def process(
    db: DatabaseOption,
    workers: Annotated[int | None, typer.Option(min=1, max=256, help="Processes. [default: all cores]")] = None,
    scheduler: Annotated[str | None, typer.Option(help="Run on the Dask cluster at this address.")] = None,
    redo: Annotated[
        Literal["outdated", "all"] | None,
        typer.Option(help="Also rebuild another extractor version's features, or all."),
    ] = None,
    rules: Annotated[list[Path] | None, typer.Option(help="A TOML file of your own features.")] = None,
    vocabulary: Annotated[list[Path] | None, typer.Option(help="More concepts: TOML, or the ICD-10 export.")] = None,
    mapping: Annotated[list[Path] | None, typer.Option(help="A supplier's mapping of fields and codes.")] = None,
    coder: Annotated[Path | None, typer.Option(help="A folder made by `train coder`.")] = None,
    advice: Annotated[bool, typer.Option(help="Then prepare the recommendations that are due.")] = True,
    as_json: JsonOption = False,
) -> None:
    """Extract the features of the records that are pending. Status 1 if that fails on any."""
    from konsilium.records import processing
    from konsilium.records.extracting import ExtractorSettings

    spare_collector_until_exit()
    settings = ExtractorSettings(rules or (), vocabulary or (), mapping or (), coder)
    with progress_bar("Extracting") as progress:
        result = processing.process(
            db, settings=settings, workers=workers, scheduler=scheduler, redo=redo, progress=progress
        )
    advised = 0
    if advice:
        from konsilium.workflows.advice import prepare_advice

        with progress_bar("Advising") as progress:
            advised = prepare_advice(db, redo=redo == "all", workers=workers, progress=progress)
    output = Output()
    if as_json:
        print_json(result.to_json() | {"advised": advised})
    else:
        done = Phrase(
            "Records processed: {:,}. Patients advised: {:,}.",
            "Обработано записей: {:,}. Пациентов с новыми рекомендациями: {:,}.",
        )
        output.note(done.format(result.processed, advised))
    if result.failed:
        failed = Phrase(
            "Failed: {:,}; `konsilium quality` names them.", "С ошибкой: {:,}; их назовёт `konsilium quality`."
        )
        output.note(failed.format(result.failed))
    if result.outdated:
        outdated = Phrase(
            "Made by another version of the extractor: {:,}. `--redo outdated` rebuilds them.",
            "Обработано другой версией извлечения: {:,}. Их перестроит `--redo outdated`.",
        )
        output.note(outdated.format(result.outdated))
    raise typer.Exit(bool(result.failed))


@app.command()
def verify(
    db: DatabaseOption,
    seal: Annotated[str | None, typer.Option(help="A seal that `ingest` or `verify` printed earlier.")] = None,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check that no stored record was changed or removed. Status 1 if one was."""
    from konsilium.records import verification
    from konsilium.reports.records.intake import verification_report

    output = Output(as_json, report, language)
    with progress_bar("Verifying") as progress:
        result = verification.verify(db, seal, progress=progress)
    output.show(lambda: verification_report(result, whole=bool(report)), result.to_json)
    raise typer.Exit(not result.intact)


@app.command()
def quality(
    db: DatabaseOption,
    period: Annotated[Literal["day", "week", "month", "quarter", "year"], typer.Option(help="Count by.")] = "month",
    faults: Annotated[Path | None, typer.Option(help="Write every fault, with its record, to this table.")] = None,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Gaps, contradictions, impossible values and copied text, by supplier and over time."""
    from konsilium.records.quality import check_quality
    from konsilium.reports.records.quality import quality_report

    output = Output(as_json, report, language)
    with progress_bar("Checking") as progress:
        result = check_quality(db, period, faults_to=faults, progress=progress)
    output.show(lambda: quality_report(result), result.to_json)


@app.command()
def deidentify(
    sources: Sources,
    out: Annotated[Path, typer.Option(help="A folder for the copies, or a file for a single one.")],
    key: Annotated[Path, typer.Option(envvar="KONSILIUM_KEY_FILE", help="The file of the pseudonyms' secret key.")],
    new_key: Annotated[bool, typer.Option("--new-key", help="Make the key's file first.")] = False,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """On the supplier's side: mask names, numbers and addresses, and turn ids into pseudonyms."""
    from konsilium.records import deidentification, masking
    from konsilium.reports.records.intake import deidentification_report

    output = Output(as_json, language=language)
    if new_key:
        masking.new_key(key)
    with progress_bar("Masking") as progress:
        result = deidentification.deidentify(sources, out, key, progress=progress)
    output.show(lambda: deidentification_report(result), result.to_json)
    raise typer.Exit(bool(result.failed))
