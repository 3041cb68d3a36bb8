"""`konsilium metrics`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from konsilium.cli.app import app
from konsilium.cli.options import (
    ConfidenceOption,
    JsonOption,
    LanguageOption,
    ProtocolOption,
    ReportOption,
    SeedOption,
)
from konsilium.cli.showing import Output
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.text.collector import spare_collector_until_exit


def _option(metavar: str, description: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=description, show_default=False)


Many = list[str] | None


@app.command()
def metrics(
    table: Annotated[Path | None, typer.Argument(help="A row per case: the reference and the answers.")] = None,
    truth: Annotated[str | None, _option("COL", "Column of reference values.")] = None,
    score: Annotated[Many, _option("COL", "Column of scores, or of yes and no. Repeat for each algorithm.")] = None,
    diagnosis: Annotated[Many, _option("COL", "Column of diagnoses or classes, in place of --score.")] = None,
    positive: Annotated[str | None, _option("LABEL", "The positive label, unless labels are 0/1 or yes/no.")] = None,
    negative: Annotated[Many, _option("LABEL", "Each negative label, when there are several.")] = None,
    refused: Annotated[Many, _option("LABEL", "An answer that marks a refusal.")] = None,
    threshold: Annotated[Many, _option("[COL=]T", "A score at or above it is a positive answer.")] = None,
    criterion: Annotated[
        Literal["youden", "balance", "max-sensitivity", "max-specificity"] | None,
        typer.Option(help="Pick the threshold on these data; such a run gets no pass."),
    ] = None,
    declare: Annotated[Many, _option("[COL:]METRIC=X", "A declared metric, such as sensitivity=0.85.")] = None,
    floor: Annotated[Many, _option("[COL:]METRIC=X", "Least acceptable sensitivity, specificity, ppv or npv.")] = None,
    purpose: Annotated[
        Literal["detection", "screening"] | None, typer.Option(help="Finding the ill (7.2.4) or the healthy (7.2.5).")
    ] = None,
    one_sided: Annotated[bool, typer.Option("--one-sided", help="Used for that purpose only.")] = False,
    require_confirmed: Annotated[
        bool, typer.Option("--require-confirmed", help="The whole interval must meet each declared metric.")
    ] = False,
    stage: Annotated[
        Literal["creation", "internal", "external", "monitoring"], typer.Option(help="Words the verdict (7.2.2).")
    ] = "internal",
    sampling: Annotated[
        Literal["consecutive", "random", "systematic", "cluster", "quota", "convenience", "volunteer", "separate"]
        | None,
        typer.Option(help="The last three need --prevalence; separate means classes sampled apart."),
    ] = None,
    prevalence: Annotated[str | None, _option("P", "Share of positive cases in the target population.")] = None,
    max_refusals: Annotated[str, typer.Option(metavar="P", help="Allowed share of refusals.")] = "0.1",
    by: Annotated[Many, _option("COL", "Also show the subgroups of this column.")] = None,
    patient: Annotated[str | None, _option("COL", "Column of patients, when some have several rows.")] = None,
    case_id: Annotated[str | None, _option("COL", "Column of case ids, checked for repeats.", "--id")] = None,
    sheet: Annotated[str | None, _option("NAME", "Sheet of a workbook.")] = None,
    tp: Annotated[int | None, _option("N", "True positives, in place of a table.")] = None,
    fp: Annotated[int | None, _option("N", "False positives.")] = None,
    fn: Annotated[int | None, _option("N", "False negatives.")] = None,
    tn: Annotated[int | None, _option("N", "True negatives.")] = None,
    icd_depth: Annotated[int, typer.Option(help="Characters of an ICD-10 code to compare: 3, 4 or 5.")] = 3,
    matcher: Annotated[str, typer.Option(help="For free text: auto, builtin, exact or a trained folder.")] = "auto",
    confidence: ConfidenceOption = 0.95,
    interval: Annotated[Literal["wilson", "clopper-pearson"], typer.Option(help="For proportions.")] = "wilson",
    auc_interval: Annotated[
        Literal["logit", "symmetric", "bootstrap"], typer.Option(help="The first two use DeLong's variance.")
    ] = "logit",
    resamples: Annotated[int, typer.Option(help="Number of bootstrap draws.")] = 2000,
    seed: SeedOption = 0,
    report: ReportOption = None,
    protocol: ProtocolOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Judge algorithms against reference values, by section 7 of GOST R 72313-2025."""
    spare_collector_until_exit()
    from konsilium.accuracy.evaluation import evaluate_counts
    from konsilium.accuracy.settings import Claims, Settings
    from konsilium.accuracy.statements import parse_limits, parse_number, parse_thresholds
    from konsilium.reports.accuracy.report import accuracy_report

    output = Output(as_json, report, language, protocol)
    settings = Settings(stage, sampling, confidence, interval, auc_interval, resamples, seed, icd_depth, matcher)
    names = [*(score or ()), *(diagnosis or ())] or ["algorithm"]
    thresholds = parse_thresholds(threshold or (), names)
    claims = {
        name: Claims(
            threshold=thresholds.get(name),
            # With thresholds named for only some of the algorithms, the criterion serves the others.
            criterion=None if name in thresholds and len(thresholds) < len(names) else criterion,
            declared=parse_limits(declare or (), name, names),
            floors=parse_limits(floor or (), name, names),
            purpose=purpose,
            one_sided=one_sided,
            prevalence=None if prevalence is None else parse_number(prevalence),
            max_refusals=parse_number(max_refusals),
            require_confirmed=require_confirmed,
        )
        for name in names
    }
    counts = [count for count in (tp, fp, fn, tn) if count is not None]
    of_a_table = (table, truth, score, diagnosis, positive, negative, refused, by, patient, case_id, sheet)
    if len(counts) == 4 and not any(of_a_table):
        evaluation = evaluate_counts(counts[0], counts[1], counts[2], counts[3], claims["algorithm"], settings)
    elif table and truth and not counts:
        from konsilium.accuracy.from_table import evaluate_accuracy

        evaluation = evaluate_accuracy(
            table,
            truth,
            score or (),
            diagnoses=diagnosis or (),
            claims=claims,
            settings=settings,
            positive=positive,
            negative=negative or (),
            refused=refused or (),
            by=by or (),
            patient=patient,
            case_id=case_id,
            sheet=sheet,
        )
    else:
        raise InputError(
            Phrase(
                "Give either a table with --truth and --score, or only the four counts --tp, --fp, --fn and --tn.",
                "Укажите либо таблицу с --truth и --score, либо только четыре числа: --tp, --fp, --fn и --tn.",
            )
        )
    output.show(lambda: accuracy_report(evaluation), evaluation.to_json)
    if evaluation.passed is False:
        for algorithm in evaluation.algorithms if as_json else ():
            for objection in algorithm.objections:
                output.note(Phrase("{}: {}", "{}: {}").format(algorithm.name, objection))
        raise typer.Exit(1)
