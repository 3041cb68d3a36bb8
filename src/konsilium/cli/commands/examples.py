from pathlib import Path
from typing import Annotated

import typer

from konsilium.cli.app import app
from konsilium.cli.output import note
from konsilium.language import Phrase, default_language, translate


@app.command()
def examples(folder: Annotated[Path, typer.Argument(help="Where to put them.")] = Path("examples")) -> None:
    """Copy the manual's example files into a folder; files already there are kept."""
    from konsilium.workflows.examples import copy_examples

    done = Phrase("The examples are in {}", "Примеры лежат в папке {}").format(copy_examples(folder))
    note(translate(done, default_language()))
