"""Past runs, and each run's progress, report and files."""

import functools
from typing import Annotated, Literal

from fastapi import HTTPException, Query, Response
from markupsafe import Markup

from konsilium.language import Language
from konsilium.reports.files import MEDIA_TYPES, render_report
from konsilium.reports.html import render_article
from konsilium.reports.protocol import Protocol, empty_fields
from konsilium.storage.database import Database
from konsilium.web.pages.page import Page, PageDep
from konsilium.web.pages.routing import pages
from konsilium.web.pages.wording import in_form_words, reworded
from konsilium.web.roles import Role
from konsilium.workflows.runs import store
from konsilium.workflows.runs.comparison import compare_runs
from konsilium.workflows.runs.jobs import KIND_NAMES
from konsilium.workflows.runs.systems import VENDOR_ANSWERS

router = pages(Role.ANALYST, prefix="/runs")
ON_A_PAGE = 50


def run_of(page: Page, run: str, done: bool = False) -> store.Run:
    found = store.find_run(page.database, run)
    if not found or (done and found.state != "done"):
        raise HTTPException(404)
    return found


def listing(page: Page, kinds: list[str], skip: int = 0) -> dict[str, object]:
    """The values of `runs/table.html`."""
    runs = store.list_runs(page.database, kinds, ON_A_PAGE + 1, skip)
    older = skip + ON_A_PAGE if len(runs) > ON_A_PAGE else None
    return {"runs": runs[:ON_A_PAGE], "older": older, "kinds": KIND_NAMES}


@router.get("")
def past_runs(page: PageDep, skip: Annotated[int, Query(ge=0, le=10**9)] = 0) -> Response:
    return page.render("runs/list.html", 200, **listing(page, list(KIND_NAMES), skip))


@router.get("/compare")
def compare(page: PageDep, run: Annotated[tuple[str, ...], Query()] = ()) -> Response:
    report = compare_runs(page.database, [run_of(page, one) for one in dict.fromkeys(run)])
    return page.render("runs/compared.html", article=render_article(report, page.language))


@router.get("/{run}")
def show(page: PageDep, run: str) -> Response:
    progress = page.services.runner.progress(run)
    found = run_of(page, run)
    if found.kind == store.UPLOAD:
        raise HTTPException(404)
    values = {"run": found, "kinds": KIND_NAMES, "outputs": store.file_names(page.database, run, "output")}
    values["inputs"] = [name for name in store.file_names(page.database, run, "input") if not name.startswith(".")]
    values["from_form"] = bool(store.file_names(page.database, run, "form"))
    if found.state != "done":
        return page.render("runs/progress.html", 200, progress=progress, in_form_words=in_form_words, **values)
    article, for_signing = _article(page.database, run, page.language)
    empty = len(empty_fields(found.protocol or Protocol()))
    return page.render("runs/report.html", 200, article=article, for_signing=for_signing, empty=empty, **values)


@functools.lru_cache(maxsize=32)
def _article(database: Database, run: str, language: Language) -> tuple[Markup, bool]:
    report = store.read_report(database, run)
    return Markup(reworded(render_article(report, language), language)), report.for_signing


@router.get("/{run}/report.{kind}")
def report_file(page: PageDep, run: str, kind: Literal["html", "docx", "xlsx"]) -> Response:
    found, suffix = run_of(page, run, done=True), f".{kind}"
    content = render_report(store.read_report(page.database, run), suffix, page.language, found.protocol)
    return page.download(found.title + suffix, content, MEDIA_TYPES[suffix])


@router.get("/{run}/result.json")
def result_file(page: PageDep, run: str) -> Response:
    files = store.read_files(page.database, run_of(page, run, done=True).id, "result", ["result.json"])
    return page.download("result.json", files["result.json"], "application/json")


@router.get("/{run}/files/{part}/{name}")
def stored_file(page: PageDep, run: str, part: Literal["input", "output"], name: str) -> Response:
    if name not in store.file_names(page.database, run_of(page, run).id, part):
        raise HTTPException(404)
    return page.download(name, store.read_files(page.database, run, part, [name])[name])


@router.post("/{run}/resume")
def resume(page: PageDep, run: str) -> Response:
    found = run_of(page, run)
    if found.kind == store.UPLOAD:
        raise HTTPException(404)
    if found.kind == "trial" and found.state == "unfinished":
        for content in page.uploads("answers").values():
            store.add_files(page.database, run, "input", {VENDOR_ANSWERS: content})
    page.services.runner.resume(run)
    return page.redirect(f"/runs/{run}")


@router.post("/{run}/stop")
def stop(page: PageDep, run: str) -> Response:
    page.services.runner.stop(run_of(page, run).id)
    return page.redirect(f"/runs/{run}")


@router.post("/{run}/delete")
def delete(page: PageDep, run: str) -> Response:
    page.services.runner.delete(run_of(page, run).id)
    _article.cache_clear()
    return page.redirect("/runs")
