"""All the pages, added to the application."""

from typing import Literal

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import Scope

from konsilium.reports.html import TEMPLATES
from konsilium.web.pages import entrance, patients, people, protocol, quality, runs, systems
from konsilium.web.pages.evaluate import routes as evaluate
from konsilium.web.pages.page import Page
from konsilium.web.pages.routing import fault_page
from konsilium.web.pages.studies import chat, inviting, managing, panel, uploading

ROUTERS: list[APIRouter] = [
    entrance.public,
    entrance.router,
    evaluate.router,
    runs.router,
    protocol.router,
    patients.router,
    patients.notes,
    quality.router,
    systems.router,
    people.router,
    managing.router,
    uploading.router,
    inviting.router,
    panel.router,
    chat.router,
]
_KEPT = {"Cache-Control": "max-age=300"}


class _KeptFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_KEPT)
        return response


def add_pages(app: FastAPI) -> None:
    for router in ROUTERS:
        app.include_router(router)

    @app.get("/static/reports/{name}.css", include_in_schema=False)
    async def report_style(name: Literal["report", "features"]) -> Response:
        return Response(TEMPLATES.get_template(f"{name}.css").render(), media_type="text/css", headers=_KEPT)

    app.mount("/static", _KeptFiles(packages=[("konsilium.web.pages", "static")]))

    @app.exception_handler(HTTPException)
    async def no_such_page(request: Request, refusal: HTTPException) -> Response:
        if "text/html" in request.headers.get("Accept", ""):
            return fault_page(Page(request), refusal.status_code)
        return await http_exception_handler(request, refusal)
