"""The page of notes with their features highlighted."""

from collections.abc import Sequence
from functools import partial

from markupsafe import Markup

from konsilium.extraction.running import ExtractedNote
from konsilium.language import Language, Phrase, translate
from konsilium.reports.extraction.highlighting import KIND_NAMES, highlight, show_context, show_value
from konsilium.reports.html import TEMPLATES, render_page

MOST_NOTES = 1000
_TITLE = Phrase("Extracted features", "Извлечённые признаки")
_SHOWN = Phrase("The first {:,} of {:,} records.", "Первые {:,} записей из {:,}.")


def features_page(notes: Sequence[ExtractedNote], language: Language = "en", total: int | None = None) -> str:
    """At most `MOST_NOTES` are shown. `total` is the number of records, when `notes` are only the first of them."""
    shown, total = notes[:MOST_NOTES], total or len(notes)
    body = TEMPLATES.get_template("features.html").render(
        title=_TITLE,
        notice=_SHOWN.format(len(shown), total) if total > len(shown) else "",
        notes=shown,
        kinds=KIND_NAMES,
        say=lambda en, ru: ru if language == "ru" else en,
        text=partial(translate, language=language),
        highlight=partial(highlight, language=language),
        value=partial(show_value, language=language),
        context=partial(show_context, language=language),
    )
    return render_page(translate(_TITLE, language), Markup(body), language)
