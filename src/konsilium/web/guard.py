"""What every request passes before any route: the token, the limits, safe headers and the access log."""

import logging
import time
from datetime import UTC, datetime

import orjson
from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from fastapi.security.utils import get_authorization_scheme_param
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from konsilium.web.access import admit
from konsilium.web.limits import nests_deeper
from konsilium.web.services import services_of
from konsilium.workflows.faults import log_fault

access_log = logging.getLogger("konsilium.access")
_NEED_TOKEN = ("/api/", "/cds-services")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, started, status = Request(scope), time.perf_counter(), None

        async def send_safely(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            # FastAPI reads a body before it runs a route's dependencies, so strangers are stopped here.
            if scope["path"].removeprefix(scope.get("root_path", "")).startswith(_NEED_TOKEN):
                scheme, secret = get_authorization_scheme_param(request.headers.get("Authorization"))
                await run_in_threadpool(admit, request, secret if scheme.lower() == "bearer" else None)
            await self._app(scope, _limited(request, receive), send_safely)
        except HTTPException as refusal:
            await JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)(
                scope, receive, send_safely
            )
        except Exception as error:
            log_fault(error)
            if status is None:
                await JSONResponse({"detail": "The server failed. See its log."}, 500)(scope, receive, send_safely)
        finally:
            _log_access(request, status, time.perf_counter() - started)


def _limited(request: Request, receive: Receive) -> Receive:
    limits = services_of(request).limits
    media_type = request.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    is_upload = media_type == "multipart/form-data" or request.scope["path"].endswith("/api/records")
    most = limits.upload_bytes if is_upload else limits.json_bytes
    too_large = HTTPException(413, f"The request is larger than {most:,} bytes. Send it in parts.")
    if int(request.headers.get("Content-Length", 0)) > most:
        raise too_large
    size, chunks = 0, []

    async def receive_within_limits() -> Message:
        nonlocal size
        message = await receive()
        size += len(chunk := message.get("body", b""))
        if size > most:
            raise too_large
        if media_type.endswith("json"):
            chunks.append(chunk)
            if not message.get("more_body"):
                content = b"".join(chunks)
                chunks.clear()
                if nests_deeper(content, limits.nesting):
                    raise HTTPException(413, f"The JSON nests deeper than {limits.nesting} levels.")
        return message

    return receive_within_limits


def _log_access(request: Request, status: int | None, seconds: float) -> None:
    """The route's template stands for the path, which, like the query and the body, could hold anything."""
    caller = getattr(request.state, "caller", None)
    patient = getattr(request.state, "patient", None) or request.path_params.get("patient")
    line = {
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "address": request.client.host if request.client else None,
        "token": caller and caller.id,
        "name": caller and caller.name,
        "role": caller and caller.role,
        "method": request.method,
        "route": getattr(request.scope.get("route"), "path_format", None),
        "patient": patient if status == 200 else None,  # only an id that is in the database
        "status": status,
        "ms": round(seconds * 1000, 1),
    }
    access_log.info(orjson.dumps(line).decode())
