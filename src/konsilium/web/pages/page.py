"""What a page's route works with: who asks, what they sent, and the ways to reply."""

import hmac
from pathlib import PureWindowsPath
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import URL, FormData, UploadFile

from konsilium.language import Language
from konsilium.web.faults import language_of
from konsilium.web.pages.navigation import ROLE_NAMES, places_of
from konsilium.web.pages.templating import templates
from konsilium.web.services import services_of
from konsilium.web.tokens import Token

SESSION_COOKIE = "konsilium_session"
LANGUAGE_COOKIE = "konsilium_language"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class Page:
    caller: Token
    """Set on every route that names its roles."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.services = services_of(request)
        self.database = self.services.database
        self.session = request.cookies.get(SESSION_COOKIE, "")
        self.form = FormData()
        chosen = request.cookies.get(LANGUAGE_COOKIE)
        self.language: Language = "ru" if chosen == "ru" else "en" if chosen == "en" else language_of(request)

    @property
    def csrf(self) -> str:
        """Tied to the session, so another site can neither read nor plant it."""
        return hmac.new(self.session.encode(errors="replace"), b"csrf", "sha256").hexdigest()

    @property
    def here(self) -> str:
        """An address that shows this page again, or the one that led to it."""
        url = self.request.url if self.request.method == "GET" else URL(self.request.headers.get("Referer", "/"))
        return url.path + f"?{url.query}" * bool(url.query)

    def field(self, name: str) -> str:
        """Trimmed; empty when absent."""
        return next(iter(self.fields(name)), "")

    def fields(self, name: str) -> list[str]:
        # PostgreSQL cannot store a zero character.
        texts = (value for value in self.form.getlist(name) if isinstance(value, str))
        return [text.replace("\r\n", "\n").replace("\0", "").strip() for text in texts]

    def uploads(self, name: str) -> dict[str, bytes]:
        """The chosen files by name, which holds no folder."""
        files = (file for file in self.form.getlist(name) if isinstance(file, UploadFile) and file.filename)
        return {_plain_name(file.filename or ""): file.file.read() for file in files}

    def url(self, path: str) -> str:
        return str(self.request.base_url).rstrip("/") + path

    def render(self, template: str, status: int = 200, **values: object) -> Response:
        caller = getattr(self, "caller", None)
        shared = {"page": self, "me": caller, "places": places_of(caller.role) if caller else [], "error": None}
        text = templates(self.language).get_template(template).render(shared | {"roles": ROLE_NAMES} | values)
        return HTMLResponse(text, status, {"Content-Security-Policy": _POLICY})

    def redirect(self, path: str) -> Response:
        return RedirectResponse(path, 303)

    def download(self, name: str, content: bytes, media_type: str = "application/octet-stream") -> Response:
        disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
        return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})

    def set_cookie(self, response: Response, name: str, value: str, seconds: int) -> Response:
        secure = self.request.url.scheme == "https"
        response.set_cookie(name, value, max_age=seconds, httponly=True, samesite="lax", secure=secure)
        return response


def _plain_name(name: str) -> str:
    # After "#" the table reader expects a sheet, and file systems limit a name to 255 bytes.
    kept = "".join(
        sign if sign.isprintable() and sign not in '#:*?"<>|' else "_" for sign in PureWindowsPath(name).name
    )
    return kept.encode()[-200:].decode(errors="ignore").lstrip(". ") or "file"


async def _page(request: Request) -> Page:
    page: Page = request.state.page
    return page


PageDep = Annotated[Page, Depends(_page)]
