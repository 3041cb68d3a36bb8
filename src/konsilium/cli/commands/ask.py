"""konsilium ask"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from konsilium.cli.app import app
from konsilium.cli.options import JsonOption, LanguageOption, ReportOption
from konsilium.cli.output import progress_bar
from konsilium.cli.showing import Output
from konsilium.errors import InputError
from konsilium.language import Phrase

_NO_ADDRESS = Phrase(
    "There is no default server. Give --url, such as http://127.0.0.1:8000/v1, or a .toml file as --model.",
    "Сервера по умолчанию нет. Укажите --url, например http://127.0.0.1:8000/v1, или файл .toml в --model.",
)


@app.command()
def ask(
    table: Annotated[Path, Argument(help="Cases: an id in `case` or `id`, and a text or a dialogue.")],
    model: Annotated[str, Option(metavar="NAME|FILE", help="The model's name on the server, or its .toml file.")],
    out: Annotated[Path, Option(help="The table of answers to write, for `panel`.")],
    url: Annotated[str | None, Option(help="An OpenAI-compatible server, such as http://127.0.0.1:8000/v1.")] = None,
    key_env: Annotated[str | None, Option(metavar="VARIABLE", help="The environment variable with the key.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="NAME", help="Send this column. May be repeated. [default: dialogue or text]")
    ] = None,
    id_column: Annotated[str | None, Option("--id", metavar="NAME", help="The column of case ids.")] = None,
    rater: Annotated[str | None, Option(metavar="NAME", help="The model's name in the answers.")] = None,
    k: Annotated[int, Option("-k", help="The most diagnoses to ask for.")] = 3,
    prompt: Annotated[
        str | None, Option(metavar="ru|en|FILE", help="[default: the bundled one in the cases' language]")
    ] = None,
    turns: Annotated[
        list[int] | None, Option(metavar="N", help="Cut dialogues after the Nth question's answer. May be repeated.")
    ] = None,
    repeats: Annotated[int, Option(help="Ask this many times, to measure stability.")] = 1,
    temperature: Annotated[float | None, Option(help="[default: 0]")] = None,
    max_tokens: Annotated[int | None, Option(help="The longest reply. [default: the server's]")] = None,
    concurrency: Annotated[int | None, Option(help="Calls at a time. [default: 4]")] = None,
    cache: Annotated[Path | None, Option(help="The file of kept replies. [default: OUT.cache]")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Ask again instead of reading the cache.")] = False,
    report: ReportOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Collect a language model's diagnoses, in the table that `panel` reads."""
    from konsilium.descriptions import validate_description
    from konsilium.llm.settings import ChatModel, read_chat_model
    from konsilium.reports.asking.report import ask_report
    from konsilium.trials.asking.run import ask_model, record_path

    output = Output(as_json, report, language)
    settings = read_chat_model(model).model_dump() if model.lower().endswith(".toml") else {"name": model}
    given = {
        "url": url,
        "key_env": key_env,
        "temperature": temperature,
        "max_tokens": max_tokens,
        "concurrency": concurrency,
    }
    settings |= {name: value for name, value in given.items() if value is not None}
    if "url" not in settings:
        raise InputError(_NO_ADDRESS)
    with progress_bar(Phrase("Asking", "Запросы")) as progress:
        result = ask_model(
            table,
            validate_description(settings, ChatModel, model),
            out,
            columns=column or (),
            id_column=id_column,
            rater=rater,
            k=k,
            prompt=prompt,
            turns=turns or (),
            repeats=repeats,
            cache=cache,
            fresh=fresh,
            progress=progress,
        )
    output.show(lambda: ask_report(result), result.to_json)
    written = Phrase("Wrote {}; every reply is kept in {}", "Записан файл {}; все ответы сохранены в {}")
    output.note(written.format(out, record_path(out)))
    if not result.complete:
        raise typer.Exit(1)
