"""konsilium train model"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from konsilium.cli.app import train
from konsilium.cli.options import JsonOption, LanguageOption, ReportOption, SeedOption
from konsilium.cli.showing import Output


@train.command("model")
def model(
    dataset: Annotated[Path, Argument(help="A frozen data set with train and validation splits.")],
    out: Annotated[Path, Option(help="The folder for the model and its training fingerprint.")],
    name: Annotated[str | None, Option(help="The algorithm's name. [default: the data set's]")] = None,
    title: Annotated[str, Option(help="What doctors see.")] = "",
    inputs: Annotated[list[str] | None, Option("--input", metavar="NAME", help="Use only these inputs.")] = None,
    criterion: Annotated[
        Literal["youden", "balance", "max-sensitivity", "max-specificity"], Option(help="How to pick the threshold.")
    ] = "youden",
    floor: Annotated[
        list[str] | None, Option(metavar="METRIC=X", help="The least acceptable value, such as specificity=0.8.")
    ] = None,
    db: Annotated[str | None, Option(envvar="KONSILIUM_DB", help="Register the model in this database.")] = None,
    seed: SeedOption = 0,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit a calibrated baseline classifier, fix its threshold on the validation split, and register it."""
    from konsilium.accuracy.statements import parse_limits
    from konsilium.datasets.training import train_model
    from konsilium.reports.datasets.model import model_report

    output = Output(as_json, report, language)
    trained = train_model(
        dataset,
        out,
        name=name,
        title=title,
        inputs=inputs or (),
        criterion=criterion,
        floors=parse_limits(floor or (), "", [""]),
        db=db,
        seed=seed,
    )
    output.show(lambda: model_report(trained), trained.to_json)
