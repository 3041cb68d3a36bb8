"""The one page that links every result of the demonstration."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from konsilium.language import Language, Phrase, translate
from konsilium.reports.datasets.passport import SYNTHETIC
from konsilium.reports.html import TEMPLATES, render_page

_TITLE = Phrase("Konsilium: the demonstration", "Konsilium: демонстрация")
_INTRODUCTION = Phrase(
    "From notes to a trial's protocol under GOST R 72313-2025, on the example of its section 8: the risk of carotid "
    "plaques in overweight patients with no cardiovascular disease. The files in inputs/ are templates for your own "
    "work, and the command under each step repeats it from this folder.",
    "От медицинских записей до протокола испытаний по ГОСТ Р 72313-2025 на примере из его раздела 8: риск бляшек "
    "сонных артерий при избыточной массе тела у пациентов без сердечно-сосудистых заболеваний. Файлы в inputs/ — "
    "шаблоны для вашей работы, а команда под каждым шагом повторяет его из этой папки.",
)


@dataclass(frozen=True)
class Step:
    title: Phrase
    summary: str
    command: str
    pages: Sequence[tuple[Phrase, str]]
    """Labels and names of the files that are written in both languages."""
    files: Sequence[tuple[Phrase, str]] = ()


def index_page(steps: Sequence[Step], language: Language) -> str:
    other, other_name = ("en", "in English") if language == "ru" else ("ru", "по-русски")
    body = TEMPLATES.from_string(Path(__file__).with_name("index.html").read_text("utf-8")).render(
        title=_TITLE,
        notice=SYNTHETIC,
        introduction=_INTRODUCTION,
        steps=steps,
        language=language,
        other=other,
        other_name=other_name,
        text=functools.partial(translate, language=language),
    )
    return render_page(translate(_TITLE, language), Markup(body), language)
