"""konsilium train coder"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from konsilium.cli.app import train
from konsilium.cli.options import JsonOption, LanguageOption, ReportOption, SeedOption
from konsilium.cli.output import progress_bar
from konsilium.cli.showing import Output
from konsilium.language import Phrase


@train.command("coder")
def coder(
    table: Annotated[Path, Argument(help="Diagnosis lines: `text`, and `code` or `entities`.")],
    out: Annotated[Path, Option(help="The folder to write, for `extract --coder`.")],
    vocabulary: Annotated[list[Path] | None, Option(help="More concepts: TOML, or the ICD-10 export.")] = None,
    seed: SeedOption = 0,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn your organisation's diagnosis wording and ICD-10 coding from labelled lines."""
    from konsilium.extraction.coder.training import train_coder
    from konsilium.reports.training.coder import coder_report

    output = Output(as_json, report, language)
    with progress_bar("Training") as progress:
        card = train_coder(table, out, vocabulary=vocabulary or (), seed=seed, progress=progress)
    output.show(lambda: coder_report(card), card.to_json)
    output.note(
        Phrase("Wrote {0}. Use it as: extract --coder {0}", "Записана папка {0}: extract --coder {0}").format(out)
    )
