"""A report as one self-contained page."""

import base64
import functools
import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from konsilium.language import Language
from konsilium.reports.document import Figure, Report
from konsilium.reports.plotting import render_figure
from konsilium.reports.shown import all_sections, show_grid, show_text

TEMPLATES = Environment(
    loader=PackageLoader("konsilium.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_DATE = re.compile(r"\b\d{4}-\d\d(?:-\d\d)?\b")


def render_html(report: Report, language: Language) -> str:
    return render_page(show_text(report.title, language), render_article(report, language), language)


def render_page(title: str, body: Markup, language: Language) -> str:
    """Any body in the reports' style, on a page that may load nothing."""
    return TEMPLATES.get_template("page.html").render(title=title, body=body, language=language)


def render_article(report: Report, language: Language) -> Markup:
    """The report alone, for a page that has `templates/report.css`."""

    def image(figure: Figure) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(render_figure(figure, language, "svg")).decode()

    article = TEMPLATES.get_template("report.html").render(
        report=report,
        sections=all_sections(report),
        kind=lambda block: type(block).__name__,
        text=functools.partial(show_text, language=language),
        grid=functools.partial(show_grid, language=language),
        image=image,
        whole_dates=_whole_dates,
    )
    return Markup(article)


def _whole_dates(text: str) -> Markup:
    """A browser would break a line at the hyphens of a date."""
    return Markup(_DATE.sub(r'<span class="date">\g<0></span>', str(escape(text))))
