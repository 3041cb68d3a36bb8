"""konsilium train matcher, and konsilium train student"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from konsilium.cli.app import train
from konsilium.cli.options import JsonOption, LanguageOption, ReportOption, SeedOption
from konsilium.cli.output import progress_bar
from konsilium.cli.showing import Output
from konsilium.language import Phrase

if TYPE_CHECKING:
    from konsilium.matching.trained.card import MatcherCard

Votes = Annotated[list[Path], Argument(help="Pairs with votes: columns a, b and same, or same_1, same_2 and so on.")]
Out = Annotated[Path, Option(help="The folder to write, for --matcher.")]
Files = list[Path] | None


@train.command("matcher")
def matcher(
    votes: Votes,
    out: Out,
    model: Annotated[Path | None, Option(help="The .toml file of a language model, to add its signals.")] = None,
    signal: Annotated[
        list[str] | None, Option(metavar="question|choice", help="Only this signal of the model. [default: both]")
    ] = None,
    embedder: Annotated[
        list[str] | None, Option(metavar="NAME", help="An embedding model's name or folder. May be repeated.")
    ] = None,
    vocabulary: Annotated[Files, Option(help="More concepts: TOML, or the Ministry's ICD-10 export.")] = None,
    seed: SeedOption = 0,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit the matcher to your raters' votes, optionally with a language model and embeddings."""
    from konsilium.matching.trained.training import train_matcher

    output = Output(as_json, report, language)
    with progress_bar(Phrase("Training", "Обучение")) as progress:
        card = train_matcher(
            votes,
            out,
            model=model,
            signals=signal or (),
            embedders=embedder or (),
            vocabulary=vocabulary or (),
            seed=seed,
            progress=progress,
        )
    _show(card, out, output)


@train.command("student")
def student(
    votes: Votes,
    out: Out,
    teacher: Annotated[str, Option(help="builtin, or a folder written by `train matcher`.")] = "builtin",
    base: Annotated[str | None, Option(help="An encoder's name or folder. [default: deepvk/RuModernBERT-base]")] = None,
    unlabelled: Annotated[Files, Option(help="More pairs for the teacher to label: columns a and b.")] = None,
    generated: Annotated[
        int | None, Option(help="Pairs of vocabulary names to add. [default: 20000; 2000 if each costs a call]")
    ] = None,
    epochs: Annotated[int, Option(help="Passes over the pairs.")] = 3,
    learning_rate: float = 5e-5,
    seed: SeedOption = 0,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Distil a matcher into a transformer cross-encoder. Needs the `neural` extra."""
    from konsilium.matching.trained.distilling import DEFAULT_BASE, train_student

    output = Output(as_json, report, language)
    with progress_bar(Phrase("Training", "Обучение")) as progress:
        card = train_student(
            votes,
            out,
            teacher=teacher,
            base=base or DEFAULT_BASE,
            unlabelled=unlabelled or (),
            generated=generated,
            epochs=epochs,
            learning_rate=learning_rate,
            seed=seed,
            progress=progress,
        )
    _show(card, out, output)


def _show(card: "MatcherCard", out: Path, output: Output) -> None:
    from konsilium.reports.training.matcher import matcher_report

    output.show(lambda: matcher_report(card), card.to_json)
    output.note(
        Phrase("Wrote {0}. Use it as: --matcher {0}", "Записана папка {0}. Укажите её в --matcher.").format(out)
    )
