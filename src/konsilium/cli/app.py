"""The command and its groups."""

from typing import Annotated

import typer

# A traceback with local variables would print patient text.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
train = typer.Typer(no_args_is_help=True, help="Fit a matcher, a coder or a baseline model on your own labels.")
dataset = typer.Typer(no_args_is_help=True, help="Build, check and size data sets.")
app.add_typer(train, name="train")
app.add_typer(dataset, name="dataset")


def _show_version(asked: bool) -> None:
    if asked:
        from konsilium.provenance import product_version

        print(product_version())
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Is this medical AI good enough? Exit status: 0 done, 1 a target or check failed, 2 bad input."""
