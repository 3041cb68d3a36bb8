"""konsilium panel"""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from konsilium.cli.app import app
from konsilium.cli.options import ConfidenceOption, JsonOption, LanguageOption, ProtocolOption, ReportOption, SeedOption
from konsilium.cli.output import progress_bar
from konsilium.cli.showing import Output
from konsilium.language import Phrase
from konsilium.text.collector import spare_collector_until_exit

Names = list[str] | None
Files = list[Path] | None


@app.command()
def panel(
    tables: Annotated[
        list[Path], Argument(help="Answers: columns case, rater, rank and diagnosis, or a column per rater.")
    ],
    expert: Annotated[Names, Option(metavar="NAME", help="A doctor on the panel. Repeat for each.")] = None,
    model: Annotated[Names, Option(metavar="NAME", help="Score only these. [default: every other rater]")] = None,
    common_cases: Annotated[
        bool, Option("--common-cases", help="Score only the cases that every model was given.")
    ] = False,
    k: Annotated[int, Option("-k", help="How many diagnoses of each list to score.")] = 3,
    hardness: Annotated[list[float] | None, Option(help="A hardness besides 0 and 1. [default: 0.5]")] = None,
    overlap: Annotated[
        Literal["one-to-one", "pairs"], Option(help="`pairs` counts every matching pair, which repeats inflate.")
    ] = "one-to-one",
    matcher: Annotated[str, Option(help="builtin, exact, or the folder of a trained matcher.")] = "builtin",
    vocabulary: Annotated[Files, Option(help="Your own vocabulary file, or the Ministry's ICD-10 export.")] = None,
    doubtful: Annotated[Path | None, Option(help="Write the doubtful pairs to this table, to be filled in.")] = None,
    judgements: Annotated[Files, Option(help="People's votes on pairs: columns a, b and same.")] = None,
    lone_cases: Annotated[Path | None, Option(help="Write the cases where a model agrees with nobody.")] = None,
    by: Annotated[Names, Option(metavar="COLUMN", help="Score subgroups of the cases too.")] = None,
    cases: Annotated[Files, Option(help="A table of cases that holds the --by column.")] = None,
    baseline: Annotated[str | None, Option(metavar="NAME", help="Exit with 1 if a model is worse than this.")] = None,
    candidate: Annotated[Names, Option(metavar="NAME", help="Hold only these to the baseline.")] = None,
    margin: Annotated[float | None, Option(help="Pass only if the loss is shown to be smaller than this.")] = None,
    separator: Annotated[str | None, Option(help="What divides a list in one cell, such as a comma.")] = None,
    confidence: ConfidenceOption = 0.95,
    resamples: Annotated[int, Option(help="Draws of the bootstrap.")] = 2000,
    seed: SeedOption = 0,
    report: ReportOption = None,
    protocol: ProtocolOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare models' diagnoses with a panel of doctors: RPAD and RRAD."""
    spare_collector_until_exit()
    from konsilium.panel.doubts import check_doubtful_path, write_doubtful
    from konsilium.panel.evaluation import evaluate_panel
    from konsilium.reports.files import refuse_to_overwrite
    from konsilium.reports.panel.report import panel_report
    from konsilium.tables.writer import check_table_path, write_table

    output = Output(as_json, report, language, protocol)
    if doubtful:
        check_doubtful_path(doubtful)
    if lone_cases:
        check_table_path(lone_cases)
    with progress_bar(Phrase("Matching diagnoses", "Сопоставление диагнозов")) as progress:
        result = evaluate_panel(
            tables,
            expert or (),
            models=model or (),
            common_cases=common_cases,
            k=k,
            hardness=hardness or (0.5,),
            overlap=overlap,
            matcher=matcher,
            vocabulary=vocabulary or (),
            judgements=judgements or (),
            by=by or (),
            cases=cases or (),
            baseline=baseline,
            candidates=candidate or (),
            margin=margin,
            separator=separator,
            confidence=confidence,
            resamples=resamples,
            seed=seed,
            progress=progress,
        )
    if doubtful:
        write_doubtful(result, doubtful)
        written = Phrase(
            "Wrote {}, doubtful pairs: {:,}. Put yes or no under `same` and pass the file as --judgements.",
            "Записан файл {}, сомнительных пар: {:,}. Поставьте да или нет в `same` и укажите его в --judgements.",
        )
        output.note(written.format(doubtful, len(result.matching.doubtful)))
    if lone_cases:
        refuse_to_overwrite(lone_cases, result.provenance)
        write_table(result.lone_table(), lone_cases)
        output.note(Phrase("Wrote {}", "Записан файл {}").format(lone_cases))
    output.show(lambda: panel_report(result), result.to_json)
    if result.passed is False:
        raise typer.Exit(1)
