"""konsilium dataset build, show, check, fingerprint and size"""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from konsilium.cli.app import dataset
from konsilium.cli.options import ConfidenceOption, JsonOption, LanguageOption, ReportOption
from konsilium.cli.output import progress_bar
from konsilium.cli.showing import Output
from konsilium.errors import InputError
from konsilium.language import Phrase

IdOption = Annotated[str | None, Option("--id", metavar="COLUMN", help="The cases' ids. [default: id]")]
PatientOption = Annotated[str | None, Option(metavar="COLUMN", help="The patients' codes. [default: patient]")]
TextOption = Annotated[list[str] | None, Option(metavar="COLUMN", help="Free text, besides the columns found unasked.")]
IgnoreOption = Annotated[list[str] | None, Option(metavar="COLUMN", help="Leave this column out.")]
_WROTE = Phrase("Wrote {}", "Записан файл {}")


@dataset.command("build")
def build(
    description: Annotated[Path, Argument(help="The TOML description.")],
    out: Annotated[Path, Option(help="The folder to freeze the data set in.")],
    db: Annotated[
        str | None, Option(help="Take the profiles from this database, and not the described source.")
    ] = None,
    table: Annotated[Path | None, Option(help="Take the cases from this table, and not the described source.")] = None,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make cases from profiles or a table, and freeze them with a passport."""
    from konsilium.datasets.building import build_dataset
    from konsilium.reports.datasets.passport import passport_report

    output = Output(as_json, report, language)
    with progress_bar(Phrase("Reading profiles", "Чтение профилей")) as progress:
        built = build_dataset(description, out, db=db, table=table, progress=progress)
    output.show(lambda: passport_report(built), built.to_json)


@dataset.command("show")
def show(
    folder: Annotated[Path, Argument(help="A frozen data set.")],
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a frozen data set's hash and show its passport."""
    from konsilium.datasets.frozen import open_dataset
    from konsilium.reports.datasets.passport import passport_report

    opened = open_dataset(folder)
    Output(as_json, report, language).show(lambda: passport_report(opened), opened.to_json)


@dataset.command("check")
def check(
    test: Annotated[Path, Argument(help="The test set: a table, or a frozen data set's folder.")],
    against: Annotated[
        list[Path] | None,
        Option(help="A training or internal test set, or its fingerprint. Repeat for each. [default: its own splits]"),
    ] = None,
    case_id: IdOption = None,
    patient: PatientOption = None,
    text: TextOption = None,
    ignore: IgnoreOption = None,
    leaks: Annotated[Path | None, Option(help="Write every leak to this table.")] = None,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find leakage: the same patient, the same record, or an edited copy of a text. Exit status 1 if there is any."""
    from konsilium.datasets.leakage.checking import check_leakage
    from konsilium.reports.datasets.leakage import leakage_report
    from konsilium.tables.writer import check_table_path, write_table

    output = Output(as_json, report, language)
    if leaks:
        check_table_path(leaks)
    with progress_bar(Phrase("Comparing", "Сравнение")) as progress:
        result = check_leakage(
            test, against or (), id=case_id, patient=patient, text=text or (), ignore=ignore or (), progress=progress
        )
    if result.passed and not result.complete:
        raise InputError(result.conclusion)
    if leaks:
        write_table(result.to_frame(), leaks)
        output.note(_WROTE.format(leaks))
    output.show(lambda: leakage_report(result), result.to_json)
    if not result.passed:
        raise typer.Exit(1)


@dataset.command("fingerprint")
def fingerprint(
    source: Annotated[Path, Argument(help="A table, a frozen data set's folder, or FOLDER#SPLIT.")],
    out: Annotated[Path, Option(help="The file to write; its name ends in .fingerprint.")],
    case_id: IdOption = None,
    patient: PatientOption = None,
    text: TextOption = None,
    ignore: IgnoreOption = None,
    language: LanguageOption = None,
) -> None:
    """Write hashes of a set, for `dataset check` to use in its place. Guard the file as pseudonymised data."""
    from konsilium.datasets.leakage.fingerprint import write_fingerprint

    write_fingerprint(source, out, id=case_id, patient=patient, text=text or (), ignore=ignore or ())
    Output(language=language).note(_WROTE.format(out))


@dataset.command("size")
def size(
    expected: Annotated[
        list[str],
        Option("--expect", metavar="METRIC=X", help="The believed sensitivity, specificity or auc. Repeat for each."),
    ],
    declared: Annotated[
        list[str] | None,
        Option("--declare", metavar="METRIC=X", help="What the lower limit of its interval must reach."),
    ] = None,
    half_width: Annotated[float | None, Option(help="Of the intervals of sensitivity and specificity.")] = None,
    prevalence: Annotated[
        float | None, Option(help="The share of positive cases. [default: the classes are sampled apart]")
    ] = None,
    power: Annotated[float, Option(help="The chance of confirming each declared value.")] = 0.8,
    refusals: Annotated[float, Option(help="The share of cases that the system is expected to refuse.")] = 0,
    interval: Annotated[Literal["wilson", "clopper-pearson"], Option(help="As in the verdict.")] = "wilson",
    confidence: ConfidenceOption = 0.95,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Justify the size of a test set: for an interval's width, a declared Se or Sp, or AUC above a minimum."""
    from konsilium.accuracy.statements import parse_limits
    from konsilium.datasets.sizing import SizeGoals, plan_size
    from konsilium.descriptions import validate_description
    from konsilium.reports.datasets.size import size_report

    output = Output(as_json, report, language)
    given = {
        "expected": parse_limits(expected or (), "", [""]),
        "declared": parse_limits(declared or (), "", [""]),
        "half_width": half_width,
    }
    given |= {"prevalence": prevalence, "power": power, "refusals": refusals}
    plan = plan_size(validate_description(given | {"interval": interval, "confidence": confidence}, SizeGoals, "size"))
    output.show(lambda: size_report(plan), plan.to_json)
