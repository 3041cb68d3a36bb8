"""konsilium demo"""

from pathlib import Path
from typing import Annotated

from typer import Option

from konsilium.cli.app import app
from konsilium.cli.options import LanguageOption
from konsilium.cli.output import note, progress_bar
from konsilium.language import Phrase, default_language, translate

_STARTING = Phrase("Running the whole chain on synthetic data…", "Выполняется вся цепочка на синтетических данных…")
_MOVED = Phrase(
    "{} has files of yours where the results go, so this run went into {}.",
    "В {} на месте результатов лежат ваши файлы, поэтому этот запуск записан в {}.",
)


@app.command()
def demo(
    out: Annotated[Path, Option(help="The folder for the inputs and results.")] = Path("demo"),
    language: LanguageOption = None,
) -> None:
    """Run the whole chain offline on synthetic notes, from intake to a trial's protocol, and a panel study."""
    language = language or default_language()
    note(translate(_STARTING, language))
    from konsilium.workflows.demo.running import run_demo

    with progress_bar(Phrase("Demonstration", "Демонстрация")) as progress:
        done = run_demo(out, language, progress)
    for step in done.steps:
        print(f"{translate(step.title, language)}. {translate(step.summary, language)}")
    if done.index.parent != out:
        note(translate(_MOVED.format(out, done.index.parent), language))
    print(translate(Phrase("\nOpen {}", "\nОткройте {}").format(done.index.resolve()), language))
