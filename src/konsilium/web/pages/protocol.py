"""The facts of a run's protocol."""

from fastapi import Response

from konsilium.descriptions import validate_description
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.reports.protocol import LABELS, TESTER_LABELS, Protocol
from konsilium.web.pages.page import Page, PageDep
from konsilium.web.pages.routing import pages
from konsilium.web.pages.runs import run_of
from konsilium.web.roles import Role
from konsilium.workflows.runs.store import Run, save_protocol

router = pages(Role.ANALYST, prefix="/runs")
_DATES = Phrase(
    "Check the dates: testing begins, then ends, and then the protocol is dated.",
    "Проверьте даты: сначала начало испытаний, затем окончание, затем дата протокола.",
)


@router.get("/{run}/protocol")
def facts(page: PageDep, run: str) -> Response:
    found = run_of(page, run, done=True)
    return _form(page, found, (found.protocol or Protocol()).model_dump(mode="json"))


@router.post("/{run}/protocol")
def save(page: PageDep, run: str) -> Response:
    found = run_of(page, run, done=True)
    rows = zip(*(page.fields(f"tester_{name}") for name in TESTER_LABELS), strict=False)
    given: dict[str, object] = {name: page.field(name) for name in LABELS}
    given["testers"] = [dict(zip(TESTER_LABELS, row, strict=True)) for row in rows if any(row)]
    try:
        protocol = validate_description(given, Protocol, "")
    except InputError:  # any text will do, so only a date can be wrong
        return _form(page, found, given, _DATES)
    save_protocol(page.database, run, protocol)
    return page.redirect(f"/runs/{run}")


def _form(page: Page, run: Run, facts: dict[str, object], error: str | None = None) -> Response:
    labels = {"labels": LABELS, "tester_labels": TESTER_LABELS}
    return page.render("runs/protocol.html", 422 if error else 200, run=run, facts=facts, error=error, **labels)
