"""`konsilium extract`."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from konsilium.cli.app import app
from konsilium.cli.options import ConfidenceOption, JsonOption, LanguageOption, ReportOption
from konsilium.cli.output import note, print_json, progress_bar
from konsilium.cli.showing import Output
from konsilium.errors import InputError
from konsilium.language import Language, Phrase, default_language, translate
from konsilium.text.collector import spare_collector_until_exit

if TYPE_CHECKING:
    from konsilium.extraction.extractor import Extractor
    from konsilium.extraction.running import ExtractedNote

_MOST_ERRORS_SHOWN = 20
_MISFIT = Phrase(
    "--score reads the notes from its own table and writes --report; --table and --html go without it.",
    "--score берёт записи из своей таблицы и пишет --report; --table и --html указываются без него.",
)
_HALF_A_MODEL = Phrase(
    "--describe and --model go together, and without --score.", "--describe и --model указываются вместе и без --score."
)
_CLAIMS = Phrase(
    "Values from the language model: {:,} kept, {:,} discarded as not borne out by the text.",
    "Значения от языковой модели: принято {:,}, отброшено как не подтверждённые текстом {:,}.",
)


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
    describe: Annotated[Path | None, typer.Option(help="A TOML file of features for a language model to find.")] = None,
    model: Annotated[Path | None, typer.Option(help="The TOML file of that model. Notes are sent to it.")] = None,
    cache: Annotated[Path | None, typer.Option(help="Keep the model's replies in this file, to resume.")] = None,
    table: Annotated[Path | None, typer.Option(help="Write a table with a row for each record.")] = None,
    html: Annotated[Path | None, typer.Option(help="Write a page with the features highlighted.")] = None,
    score: Annotated[Path | None, typer.Option(help="Measure the extractor on this table of labelled notes.")] = None,
    report: ReportOption = None,
    confidence: ConfidenceOption = 0.95,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find diagnoses, symptoms, measurements and drugs in Russian clinical text."""
    spare_collector_until_exit()
    from konsilium.extraction.extractor import Extractor
    from konsilium.extraction.running import extract_notes
    from konsilium.extraction.sources import read_notes, read_stream

    language = language or default_language()
    if (source != "-" or table or html) if score else report:
        raise InputError(_MISFIT)
    described = None
    if describe and model and not score:
        from konsilium.extraction.described.asking import DescribedFeatures

        described = DescribedFeatures(describe, model, cache)
    elif describe or model or cache:
        raise InputError(_HALF_A_MODEL)
    if source == "-" and not score and sys.stdin.isatty():
        note(translate(Phrase("Type the note, then Ctrl+D.", "Введите текст и нажмите Ctrl+D."), default_language()))
    extractor = Extractor(rules or (), vocabulary or (), mapping or (), coder)
    if score:
        _score(score, extractor, id_column, text_column, confidence, Output(as_json, report, language))
        return
    columns = id_column, text_column
    notes = read_stream(sys.stdin.buffer, *columns) if source == "-" else read_notes(source, *columns)
    with progress_bar("Extracting") as progress:
        extracted = extract_notes(notes, extractor, progress)
        extracted = described.add(extracted, extractor) if described else extracted
        printed = _printed(extracted, as_json, not (table or html), language)
        if table or html:
            from konsilium.reports.extraction.files import write_features

            write_features(printed, table, html, language)
        else:
            deque(printed, maxlen=0)
    if described:
        note(translate(_CLAIMS.format(described.kept, described.discarded), language))
    for path in filter(None, [table, html]):
        note(translate(Phrase("Wrote {}", "Записан файл {}").format(path), language))


def _printed(
    notes: Iterable["ExtractedNote"], as_json: bool, listed: bool, language: Language
) -> Iterator["ExtractedNote"]:
    failed = 0
    for extracted in notes:
        if extracted.error:
            failed += 1
            if failed <= _MOST_ERRORS_SHOWN:
                note(translate(extracted.error, language))
        if as_json:
            print_json(extracted.to_json())
        elif listed:
            sys.stdout.write(_listing(extracted))
        yield extracted
    if failed:
        note(translate(Phrase("Records not read: {}.", "Не прочитано записей: {}.").format(failed), language))


def _score(
    labels: Path, extractor: "Extractor", ids: str | None, texts: str | None, confidence: float, output: Output
) -> None:
    from konsilium.extraction.scoring import score_extraction
    from konsilium.reports.extraction.score import score_report

    with progress_bar("Scoring") as progress:
        result = score_extraction(
            labels, extractor, id_column=ids, text_column=texts, confidence=confidence, progress=progress
        )
    output.show(lambda: score_report(result), result.to_json)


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
