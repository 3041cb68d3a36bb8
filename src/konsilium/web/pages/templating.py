"""The pages' templates, once for each language. A `Phrase` in them is shown in that language."""

import functools
from datetime import date, datetime
from typing import get_args

from jinja2 import Environment, PackageLoader, StrictUndefined

from konsilium.language import Language, Phrase, translate
from konsilium.reports.shown import show_number

_OPENED_AT_ONCE = ("base", "forms", "enter", "studies/frame", "studies/parts", "studies/case", "studies/pair")


def _phrase(en: str, ru: str, *values: object) -> Phrase:
    return Phrase(en, ru).format(*values) if values else Phrase(en, ru)


def _when(time: date | None) -> str:
    if time is None:
        return "—"
    if isinstance(time, datetime) and time.tzinfo:
        time = time.astimezone()
        return Phrase(f"{time:%Y-%m-%d %H:%M}", f"{time:%d.%m.%Y %H:%M}")
    return Phrase(f"{time:%Y-%m-%d}", f"{time:%d.%m.%Y}")


@functools.cache
def templates(language: Language) -> Environment:
    def number(value: float, digits: int = 3) -> str:
        return show_number(value, language, digits)

    environment = Environment(
        loader=PackageLoader("konsilium.web.pages"),
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: translate(value, language) if isinstance(value, Phrase) else value,
    )
    environment.globals |= {"t": _phrase, "language": language}
    environment.filters |= {"when": _when, "number": number}
    return environment


def compile_doctors_pages() -> None:
    """A panel's doctors come all at once, and each one's request would compile the same templates."""
    for language in get_args(Language):
        for name in _OPENED_AT_ONCE:
            templates(language).get_template(f"{name}.html")
