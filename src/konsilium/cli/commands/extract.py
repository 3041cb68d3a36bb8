"""`konsilium extract`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from konsilium.cli.app import app
from konsilium.cli.options import JsonOption
from konsilium.cli.output import note, print_json, progress_bar
from konsilium.language import Phrase, default_language, translate

if TYPE_CHECKING:
    from konsilium.extraction.running import ExtractedNote

_MOST_ERRORS_SHOWN = 20


@app.command()
def extract(
    source: Annotated[
        str, typer.Argument(help="A table with the columns id and text, a .txt file, or - for standard input.")
    ] = "-",
    id_column: Annotated[str | None, typer.Option("--id", help="The column of ids. [default: id]")] = None,
    text_column: Annotated[str | None, typer.Option("--text", help="The column of notes. [default: text]")] = None,
    rules: Annotated[list[Path] | None, typer.Option(help="A TOML file of your own features.")] = None,
    vocabulary: Annotated[list[Path] | None, typer.Option(help="More concepts: TOML, or the ICD-10 export.")] = None,
    mapping: Annotated[list[Path] | None, typer.Option(help="A supplier's mapping of fields and codes.")] = None,
    coder: Annotated[Path | None, typer.Option(help="A folder made by `train coder`.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Find diagnoses, symptoms, measurements and drugs in Russian clinical text."""
    from konsilium.extraction.extractor import Extractor
    from konsilium.extraction.running import extract_notes
    from konsilium.extraction.sources import note_of_bytes, read_notes

    if source == "-" and sys.stdin.isatty():
        note(translate(Phrase("Type the note, then Ctrl+D.", "Введите текст и нажмите Ctrl+D."), default_language()))
    extractor = Extractor(rules or (), vocabulary or (), mapping or (), coder)
    notes = (
        [note_of_bytes(sys.stdin.buffer.read(), "stdin")]
        if source == "-"
        else read_notes(source, id_column, text_column)
    )
    failed = 0
    with progress_bar("Extracting") as progress:
        for extracted in extract_notes(notes, extractor, progress):
            if extracted.error:
                failed += 1
                if failed <= _MOST_ERRORS_SHOWN:
                    note(translate(extracted.error, default_language()))
            if as_json:
                print_json(extracted.to_json())
            else:
                sys.stdout.write(_listing(extracted))
    if failed:
        note(translate(Phrase("Records not read: {}.", "Не прочитано записей: {}.").format(failed), default_language()))


def _listing(extracted: "ExtractedNote") -> str:
    """A line for each feature: its name, its value, its context, and the words it came from."""
    lines = [f"# {extracted.id}"]
    for feature in extracted.features:
        value = feature.assertion if feature.type == "binary" else feature.flag or feature.value
        shown = f"{value:g} {feature.unit or ''}" if isinstance(value, float) else str(value)
        remarks = [
            feature.code if feature.type != "number" else None,
            feature.assertion if feature.type != "binary" and feature.assertion != "present" else None,
            "family" if feature.subject == "family" else None,
            "past" if feature.past else None,
            feature.date,
        ]
        words = " ".join(extracted.text[feature.start : feature.end].split())
        origin = feature.method if feature.start is None else f"«{words}»"
        line = f"{feature.feature:<24} {shown:<24} {' '.join(filter(None, remarks)):<20} {origin}"
        lines.append("".join(filter(str.isprintable, line)))
    return "\n".join(lines) + "\n"
