"""Upload, choose from a preview, and start. A past run's files and form can be used again."""

from pathlib import Path
from typing import Annotated, Literal

import orjson
from fastapi import Query, Response
from starlette.datastructures import FormData

from konsilium.accuracy import names
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.panel.answers import list_raters
from konsilium.web.pages.evaluate.examples import example_files, example_form
from konsilium.web.pages.evaluate.settings import PERIODS, SETTINGS, Form
from konsilium.web.pages.page import Page, PageDep
from konsilium.web.pages.routing import pages
from konsilium.web.pages.runs import run_of
from konsilium.web.pages.wording import FIELDS, in_form_words
from konsilium.web.roles import Role
from konsilium.workflows.runs import store
from konsilium.workflows.runs.preview import columns_in, list_tables, preview_table, unpacked
from konsilium.workflows.runs.systems import list_systems

router = pages(Role.ANALYST, prefix="/evaluate")
Kind = Literal["accuracy", "panel", "trial", "monitoring"]
MAX_FILES = 50
_OWN_TO_EACH_RUN = {"number": "", "version": "", "date": None, "started": None, "finished": None}
_NO_FILE = Phrase("Choose from 1 to {} files.", "Выберите от 1 до {} файлов.").format(MAX_FILES)


@router.get("")
def start(page: PageDep, kind: Kind = "accuracy") -> Response:
    return page.render("evaluate/upload.html", kind=kind)


@router.post("")
def upload(page: PageDep) -> Response:
    kind = page.field("kind") if page.field("kind") in SETTINGS else "accuracy"
    files = page.uploads("files")
    if not 0 < len(files) <= MAX_FILES:
        return page.render("evaluate/upload.html", 422, kind=kind, error=_NO_FILE)
    return page.redirect(f"/evaluate/{_keep(page, files)}/{kind}")


@router.post("/example/{kind}")
def example(page: PageDep, kind: Literal["accuracy", "panel", "monitoring"]) -> Response:
    run = _keep(page, example_files(kind))
    _remember(page, run, kind, example_form(kind))
    return page.redirect(f"/evaluate/{run}/{kind}")


@router.post("/{run}/{kind}/files")
def add_files(page: PageDep, run: str, kind: Kind) -> Response:
    """A finished run keeps its own files, so they are copied."""
    files = _inputs(page, run) | page.uploads("files")
    if len(files) > MAX_FILES:
        raise InputError(_NO_FILE)
    copy = _keep(page, files)
    _remember(page, copy, kind, _remembered(page, run, kind))
    return page.redirect(f"/evaluate/{copy}/{kind}")


@router.get("/{run}/{kind}")
def choose(page: PageDep, run: str, kind: Kind, table: Annotated[tuple[str, ...], Query()] = ()) -> Response:
    pairs = _remembered(page, run_of(page, run).id, kind)
    if table:
        pairs = [*(pair for pair in pairs if pair[0] != "table"), *(("table", name) for name in table)]
    page.form = FormData([*pairs])
    with unpacked(page.database, run) as folder:
        return _form(page, run, kind, folder)


@router.post("/{run}/{kind}")
def begin(page: PageDep, run: str, kind: Kind) -> Response:
    source = run_of(page, run)
    with unpacked(page.database, run) as folder:
        try:
            form = Form(page, _tables(folder))
            settings = SETTINGS[kind](form)
        except InputError as error:
            return _form(page, run, kind, folder, error.message)
    title = page.field("title") or Path(form.table().partition("#")[0]).stem
    started = store.add_run(page.database, kind, title, page.caller.name, settings, _inputs(page, run))
    sent = [(name, value) for name in page.form if name != "csrf" for value in page.fields(name)]
    _remember(page, started, kind, sent)
    if source.protocol:
        store.save_protocol(page.database, started, source.protocol.model_copy(update=_OWN_TO_EACH_RUN))
    if source.state == "failed":
        page.services.runner.wait(run)
        page.services.runner.delete(run)
    page.services.runner.resume(started)
    return page.redirect(f"/runs/{started}")


def _form(page: Page, run: str, kind: Kind, folder: Path, error: str | None = None) -> Response:
    tables, preview, raters = _tables(folder), None, []
    chosen = [name for name in page.fields("table") if name in tables] or tables[:1]
    try:
        preview = preview_table(folder / chosen[0])
        raters = list_raters([folder / name for name in chosen]) if kind == "panel" else []
    except InputError as fault:
        preview, error = None, fault.message
    return page.render(
        f"evaluate/{kind}.html",
        422 if error else 200,
        error=error and in_form_words(error),
        action=f"/evaluate/{run}/{kind}",
        kind=kind,
        tables=tables,
        chosen=chosen,
        others=[name for name in tables if name not in chosen],
        preview=preview,
        raters=raters,
        all_columns=columns_in(folder, tables) if kind == "monitoring" else [],
        systems=list_systems(page.database),
        fields=FIELDS,
        names=names,
        periods=PERIODS,
    )


def _tables(folder: Path) -> list[str]:
    if not (tables := list_tables(folder)):
        raise InputError(_NO_FILE)
    return tables


def _keep(page: Page, files: store.Files) -> str:
    return store.add_run(page.database, store.UPLOAD, "", page.caller.name, {}, files)


def _inputs(page: Page, run: str) -> dict[str, bytes]:
    files = store.read_files(page.database, run_of(page, run).id, "input")
    return {name: content for name, content in files.items() if not name.startswith(".")}


def _remember(page: Page, run: str, kind: str, pairs: list[tuple[str, str]]) -> None:
    store.add_files(page.database, run, "form", {f"{kind}.json": orjson.dumps(pairs)})


def _remembered(page: Page, run: str, kind: str) -> list[tuple[str, str]]:
    stored = store.read_files(page.database, run, "form").get(f"{kind}.json", b"[]")
    return [(name, value) for name, value in orjson.loads(stored)]
