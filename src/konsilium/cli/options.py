"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from konsilium.language import Language, chosen_language


def _choose(language: Language | None) -> Language | None:
    """Errors are shown outside the command, where its options are out of reach."""
    chosen_language.set(language)
    return language


JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
ReportOption = Annotated[
    list[Path] | None, typer.Option("--report", help="Write a report: .html, .docx or .xlsx. May be repeated.")
]
ProtocolOption = Annotated[
    Path | None, typer.Option("--protocol", help="TOML file with the protocol's number, dates, product and testers.")
]
LanguageOption = Annotated[
    Language | None,
    typer.Option("--lang", callback=_choose, help="Language of reports and messages. [default: from the locale]"),
]
ConfidenceOption = Annotated[float, typer.Option(help="Level of the intervals, from 0.95 to 0.99.")]
SeedOption = Annotated[int, typer.Option(min=0, help="Seed of the random draws.")]
DatabaseOption = Annotated[str, typer.Option("--db", envvar="KONSILIUM_DB", help="SQLite file or database URL.")]
