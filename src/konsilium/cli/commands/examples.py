from pathlib import Path
from typing import Annotated

import typer

from konsilium.cli.app import app
from konsilium.cli.output import note


@app.command()
def examples(folder: Annotated[Path, typer.Argument(help="Where to put them.")] = Path("examples")) -> None:
    """Copy the manual's example files into a folder; files already there are kept."""
    from konsilium.workflows.examples import copy_examples

    note(f"The examples are in {copy_examples(folder)}")
