"""The analyst's list of studies, and a study's progress, report and exports."""

from typing import Literal

from fastapi import Response

from konsilium.web.pages.page import Page, PageDep
from konsilium.web.pages.routing import pages
from konsilium.web.pages.studies.finding import StudyDep, attempt, whole_number
from konsilium.web.pages.studies.inviting import revoke_link
from konsilium.web.roles import Role
from konsilium.workflows.studies.exports import EXPORTS, table_file
from konsilium.workflows.studies.overview import review_study
from konsilium.workflows.studies.removal import delete_study
from konsilium.workflows.studies.scoring import report_input, send_pairs
from konsilium.workflows.studies.study import MAX_K, Study, create_study, list_studies, set_closed

router = pages(Role.ANALYST, prefix="/studies")


def _list(page: Page, error: str | None = None) -> Response:
    return page.render("studies/list.html", studies=list_studies(page.database), most=MAX_K, error=error)


@router.get("")
def studies(page: PageDep) -> Response:
    return _list(page)


@router.post("")
def create(page: PageDep) -> Response:
    def act() -> Response:
        k = whole_number(page, "k", MAX_K)
        study = create_study(page.database, page.field("title"), k=k, instructions=page.field("instructions"))
        return page.redirect(f"/studies/{study.id}/cases")

    return attempt(act, lambda error: _list(page, error))


def _overview(page: Page, study: Study, error: str | None = None, sent: int | None = None) -> Response:
    overview = review_study(page.database, study)
    return page.render("studies/overview.html", study=study, overview=overview, sent=sent, error=error)


@router.get("/{study_id}")
def overview(page: PageDep, study: StudyDep, sent: int | None = None) -> Response:
    return _overview(page, study, sent=sent)


@router.post("/{study_id}/pairs")
def pairs(page: PageDep, study: StudyDep) -> Response:
    return attempt(
        lambda: page.redirect(f"/studies/{study.id}?sent={send_pairs(page.database, study)}"),
        lambda error: _overview(page, study, error),
    )


@router.post("/{study_id}/report")
def report(page: PageDep, study: StudyDep) -> Response:
    def act() -> Response:
        settings, files = report_input(page.database, study)
        run = page.services.runner.start("panel", study.title, author=page.caller.name, settings=settings, inputs=files)
        return page.redirect(f"/runs/{run}")

    return attempt(act, lambda error: _overview(page, study, error))


@router.get("/{study_id}/export/{table}.{suffix}")
def export(
    page: PageDep, study: StudyDep, table: Literal["answers", "judgements", "cases"], suffix: Literal["csv", "xlsx"]
) -> Response:
    with page.database.read() as connection:
        frame = EXPORTS[table](connection, study)
    return page.download(f"{table}.{suffix}", table_file(frame, f".{suffix}"))


@router.post("/{study_id}/state/{state}")
def change_state(page: PageDep, study: StudyDep, state: Literal["closed", "open"]) -> Response:
    set_closed(page.database, study, state == "closed")
    return page.redirect(f"/studies/{study.id}")


@router.post("/{study_id}/delete")
def delete(page: PageDep, study: StudyDep) -> Response:
    for member in delete_study(page.database, study):
        revoke_link(page.database, member)
    return page.redirect("/studies")
