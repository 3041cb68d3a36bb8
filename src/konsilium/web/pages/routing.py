"""Routers for pages: the role is checked before the body is read, then the form's origin, and faults become pages."""

import hmac
from collections.abc import Callable, Coroutine
from typing import Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.web.access import Allow, admit_holder
from konsilium.web.pages.page import Page
from konsilium.web.pages.passes import holder
from konsilium.web.roles import Role
from konsilium.workflows.faults import log_fault

_MOST_FIELDS = 5000
_STALE_FORM = Phrase(
    "This form is out of date, and nothing was saved. Go back, reload the page and try again.",
    "Форма устарела, ничего не сохранено. Вернитесь назад, обновите страницу и повторите.",
)


class PageRoute(APIRoute):
    allow: Allow | None = None

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def serve(request: Request) -> Response:
            page = request.state.page = Page(request)
            try:
                await self._admit(page)
                return await handle(request)
            except HTTPException as refusal:
                return fault_page(page, refusal.status_code, refusal.detail)
            except RequestValidationError:
                return fault_page(page, 404 if request.method == "GET" else 422)
            except InputError as error:
                return page.render("fault.html", 422, code=422, message=error.message)
            except Exception as error:
                log_fault(error)
                return fault_page(page, 500)
            finally:
                await page.form.close()

        return serve

    async def _admit(self, page: Page) -> None:
        if self.allow:
            page.caller = admit_holder(page.request, await run_in_threadpool(holder, page.database, page.session))
            self.allow.check(page.caller)
        if page.request.method in ("GET", "HEAD"):
            return
        if _from_another_site(page.request):
            raise HTTPException(403, _STALE_FORM)
        if self.allow:
            page.form = await page.request.form(max_fields=_MOST_FIELDS, max_part_size=page.services.limits.json_bytes)
            sent = page.request.headers.get("X-CSRF-Token") or page.field("csrf")
            if not hmac.compare_digest(sent.encode(errors="replace"), page.csrf.encode()):
                raise HTTPException(403, _STALE_FORM)


def pages(*roles: Role, prefix: str = "", public: bool = False) -> APIRouter:
    """A router whose routes let in the given roles and the administrator."""

    class Route(PageRoute):
        allow = None if public else Allow(*roles)

    return APIRouter(prefix=prefix, route_class=Route, include_in_schema=False)


def fault_page(page: Page, status: int, detail: object = None) -> Response:
    """Only a `Phrase` is written for people; other details give way to the page's own words."""
    return page.render("fault.html", status, code=status, message=detail if isinstance(detail, Phrase) else None)


def _from_another_site(request: Request) -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    # Browsers send that header only to HTTPS and localhost.
    origin = request.headers.get("Origin")
    return origin is not None and urlsplit(origin).netloc != request.headers.get("Host")
