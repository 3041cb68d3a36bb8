"""A study's cases and its models' answers."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from fastapi import Response

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.panel import layouts
from konsilium.tables.reader import read_table
from konsilium.tables.table import Table
from konsilium.web.pages.page import Page, PageDep
from konsilium.web.pages.routing import pages
from konsilium.web.pages.studies.finding import PER_SHEET, Sheet, StudyDep, attempt, or_404
from konsilium.web.roles import Role
from konsilium.workflows.studies.cases import HEADERS, add_cases, list_cases, set_excluded, text_columns
from konsilium.workflows.studies.models import add_model_answers, remove_model
from konsilium.workflows.studies.overview import review_study
from konsilium.workflows.studies.study import Study

router = pages(Role.ANALYST, prefix="/studies/{study_id}")


def _uploaded(page: Page, headers: Sequence[str]) -> Table:
    files = page.uploads("file")
    if len(files) != 1:
        raise InputError(Phrase("Choose one file.", "Выберите один файл."))
    [(name, content)] = files.items()
    with tempfile.TemporaryDirectory(prefix="konsilium-") as folder:
        (path := Path(folder, name)).write_bytes(content)
        return read_table(path, columns=headers)


def _cases(page: Page, study: Study, sheet: int = 1, error: str | None = None) -> Response:
    with page.database.read() as connection:
        cases = list_cases(connection, study)
    shown = cases[(sheet - 1) * PER_SHEET : sheet * PER_SHEET]
    more = len(cases) > sheet * PER_SHEET
    return page.render(
        "studies/cases.html", study=study, cases=shown, total=len(cases), sheet=sheet, more=more, error=error
    )


@router.get("/cases")
def cases(page: PageDep, study: StudyDep, sheet: Sheet = 1) -> Response:
    return _cases(page, study, sheet)


@router.post("/cases/preview")
def preview(page: PageDep, study: StudyDep) -> Response:
    """The columns to choose from. Nothing is stored."""
    table = _uploaded(page, HEADERS)
    name = table.column(*layouts.CASE)
    samples = {column: table.text(column).drop_nulls().head(1).to_list() for column in table.columns if column != name}
    return page.render("studies/columns.html", rows=len(table), name=name, samples=samples, shown=text_columns(table))


@router.post("/cases")
def upload_cases(page: PageDep, study: StudyDep) -> Response:
    def act() -> Response:
        shown, subgroups = page.fields("shown"), page.fields("subgroups")
        table = _uploaded(page, HEADERS)
        add_cases(page.database, study, table, shown=shown, subgroups=subgroups, mask=bool(page.field("mask")))
        return page.redirect(f"/studies/{study.id}/cases")

    return attempt(act, lambda error: _cases(page, study, error=error))


@router.post("/cases/{case_id}/{change}")
@or_404()
def change_case(
    page: PageDep, study: StudyDep, case_id: str, change: Literal["exclude", "restore"], sheet: Sheet = 1
) -> Response:
    set_excluded(page.database, study, case_id, change == "exclude")
    return page.redirect(f"/studies/{study.id}/cases?sheet={sheet}#case-{case_id}")


def _models(page: Page, study: Study, error: str | None = None) -> Response:
    return page.render("studies/models.html", study=study, overview=review_study(page.database, study), error=error)


@router.get("/models")
def models(page: PageDep, study: StudyDep) -> Response:
    return _models(page, study)


@router.post("/models")
def upload_models(page: PageDep, study: StudyDep) -> Response:
    def act() -> Response:
        add_model_answers(page.database, study, _uploaded(page, layouts.HEADERS))
        return page.redirect(f"/studies/{study.id}/models")

    return attempt(act, lambda error: _models(page, study, error))


@router.post("/models/remove")
def remove(page: PageDep, study: StudyDep, model: str) -> Response:
    remove_model(page.database, study, model)
    return page.redirect(f"/studies/{study.id}/models")
