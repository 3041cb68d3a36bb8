"""The API's reference as one page, made from its OpenAPI description. It has no scripts and loads nothing."""

from importlib.resources import files

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment

router = APIRouter(include_in_schema=False)

_POLICY = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"}


@router.get("/docs")
def reference(request: Request) -> HTMLResponse:
    page = Environment(autoescape=True).from_string(files(__package__).joinpath("reference.html").read_text("utf-8"))
    return HTMLResponse(page.render(api=request.app.openapi()), headers=_POLICY)
