"""`konsilium serve`."""

from pathlib import Path
from typing import Annotated

import typer

from konsilium.cli.app import app
from konsilium.cli.options import DatabaseOption
from konsilium.cli.output import note
from konsilium.language import default_language, translate


@app.command()
def serve(
    db: DatabaseOption,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    tls_certificate: Annotated[Path | None, typer.Option(help="Serve HTTPS with this PEM file.")] = None,
    tls_key: Annotated[Path | None, typer.Option(help="Its private key, if in another file.")] = None,
    access_log: Annotated[Path | None, typer.Option(help="Append it to this file. [default: standard error]")] = None,
    rate: Annotated[int | None, typer.Option(min=1, help="Requests a minute for each token. [default: 12000]")] = None,
    rules: Annotated[list[Path] | None, typer.Option(help="As for `process`.")] = None,
    vocabulary: Annotated[list[Path] | None, typer.Option(help="As for `process`.")] = None,
    mapping: Annotated[list[Path] | None, typer.Option(help="As for `process`.")] = None,
    coder: Annotated[Path | None, typer.Option(help="As for `process`.")] = None,
    dialogue_model: Annotated[
        Path | None, typer.Option(help="The TOML file of the model that volunteers talk to.")
    ] = None,
) -> None:
    """Serve the workbench and the HTTP API."""
    from konsilium.extraction.extractor import Extractor
    from konsilium.llm.settings import read_chat_model
    from konsilium.web import serving
    from konsilium.web.limits import Limits

    serving.serve(
        db,
        serving.Address(host, port, tls_certificate, tls_key),
        extractor=Extractor(rules or (), vocabulary or (), mapping or (), coder),
        limits=Limits(requests_per_minute=rate) if rate else Limits(),
        dialogue_model=read_chat_model(dialogue_model) if dialogue_model else None,
        log=access_log,
        announce=lambda message: note(translate(message, default_language())),
    )
