"""`konsilium link`."""

from typing import Annotated

import typer

from konsilium.cli.app import app
from konsilium.cli.options import DatabaseOption


@app.command()
def link(
    db: DatabaseOption,
    url: Annotated[str, typer.Option(help="The server's address, as the browser sees it.")] = "http://127.0.0.1:8000",
) -> None:
    """Print a new one-time link that signs the administrator in to the workbench."""
    from konsilium.storage.database import using
    from konsilium.web.pages.passes import administrator_link

    with using(db) as database:
        print(f"{url.rstrip('/')}{administrator_link(database)}")
