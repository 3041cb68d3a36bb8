"""The administrator's register of the systems that a trial may call."""

import orjson
from fastapi import Response

from konsilium.accuracy.statements import parse_number
from konsilium.algorithms.registry import list_algorithms
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.web.pages.page import Page, PageDep
from konsilium.web.pages.routing import pages
from konsilium.workflows.runs.systems import BY_FILE, TOKEN_PREFIX, list_systems, register_system, remove_system

router = pages(prefix="/people/systems")
_NOT_JSON = Phrase("The request's template is not valid JSON.", "Шаблон запроса записан не в формате JSON.")


@router.get("")
def systems(page: PageDep) -> Response:
    return _listing(page)


@router.post("")
def register(page: PageDep) -> Response:
    try:
        own = page.field("own")
        register_system(page.database, page.field("name"), {"system": own} if own else _service(page))
    except InputError as error:
        return _listing(page, error.message)
    return page.redirect("/people/systems")


@router.post("/remove")
def remove(page: PageDep) -> Response:
    remove_system(page.database, page.field("system"))
    return page.redirect("/people/systems")


def _service(page: Page) -> dict[str, object]:
    paths = {name: page.field(f"reply_{name}") for name in ("score", "answer", "diagnoses", "error")}
    given: dict[str, object] = {"reply": {name: path for name, path in paths.items() if path}}
    given |= {name: page.field(name) for name in ("token_env", "token_header") if page.field(name)}
    given |= {name: parse_number(page.field(name)) for name in ("concurrency", "timeout", "rate") if page.field(name)}
    try:
        request = orjson.loads(page.field("request") or "null")
    except orjson.JSONDecodeError:
        raise InputError(_NOT_JSON) from None
    return given | {"system": page.field("address"), "request": request}


def _listing(page: Page, error: str | None = None) -> Response:
    own = {BY_FILE: Phrase("A vendor who answers in a spreadsheet", "Производитель, который отвечает таблицей")}
    others = own | {f"algorithm:{each.name}": each.title for each in list_algorithms(page.database)}
    values = {"systems": list_systems(page.database), "others": others, "prefix": TOKEN_PREFIX, "tab": "systems"}
    return page.render("admin/systems.html", 422 if error else 200, error=error, **values)
