import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from konsilium.cli.app import app
from konsilium.cli.options import JsonOption, LanguageOption
from konsilium.cli.output import print_json, progress_bar
from konsilium.errors import InputError
from konsilium.language import Language, Phrase, default_language, translate
from konsilium.text.collector import spare_collector_until_exit

if TYPE_CHECKING:
    from konsilium.matching.comparing import Comparison

_VERDICTS = {True: Phrase("same", "совпадают"), False: Phrase("different", "различны")}


@app.command()
def match(
    a: Annotated[str | None, typer.Argument(help="A diagnosis, in Russian or English.")] = None,
    b: Annotated[str | None, typer.Argument(help="Another one.")] = None,
    pairs: Annotated[Path | None, typer.Option(help="A table with the columns a and b, in place of A and B.")] = None,
    matcher: Annotated[str, typer.Option(help="builtin, exact, or the folder of a trained matcher.")] = "builtin",
    vocabulary: Annotated[
        list[Path] | None,
        typer.Option(help="Your own concepts (.toml) or the Ministry's ICD-10 export. May be repeated."),
    ] = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tell whether two free-text diagnoses are the same, and why."""
    spare_collector_until_exit()
    from orjson import OPT_APPEND_NEWLINE, dumps

    from konsilium.matching import comparing

    language = language or default_language()
    if pairs and a is None:
        with progress_bar(Phrase("Matching", "Сопоставление")) as progress:
            rows = comparing.match_pairs(pairs, matcher, vocabulary or (), progress)
            if as_json:
                sys.stdout.buffer.writelines(dumps(row.to_json(), option=OPT_APPEND_NEWLINE) for row in rows)
            else:
                for row in rows:
                    print(_verdict(row, language), *(" ".join(text.split()) for text in (row.a, row.b)), sep="\t")
    elif a is not None and b is not None and not pairs:
        comparison = comparing.match(a, b, matcher, vocabulary or ())
        if as_json:
            print_json(comparison.to_json())
        else:
            _explain(comparison, language)
    else:
        raise InputError(
            Phrase(
                'Give two diagnoses, each in quotes, or a table: match "A" "B", or match --pairs TABLE.',
                'Укажите два диагноза, каждый в кавычках, или таблицу: match "A" "B" либо match --pairs ТАБЛИЦА.',
            )
        )


def _verdict(comparison: "Comparison", language: Language) -> str:
    return translate(
        Phrase("{} ({:.2f})", "{} ({:.2f})").format(_VERDICTS[comparison.same], comparison.probability), language
    )


def _explain(comparison: "Comparison", language: Language) -> None:
    print(_verdict(comparison, language).capitalize())
    for text, concept in zip((comparison.a, comparison.b), comparison.concepts, strict=False):
        unknown = translate(Phrase("not in the vocabulary", "нет в словаре"), language)
        print(f"  {text} → {f'{translate(concept.title, language)}, {concept.code}' if concept else unknown}")
    for reason in comparison.reasons:
        print(f"  • {translate(reason, language)}")
