"""Faults as replies. None of them repeats what was sent."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from konsilium.algorithms.registry import UnknownAlgorithm
from konsilium.errors import InputError
from konsilium.language import Language, translate
from konsilium.records.profiles import UnknownPatient
from konsilium.workflows.advice import NotPrepared

_MOST_FAULTS_SHOWN = 10


class Fault(BaseModel):
    detail: str


def language_of(request: Request) -> Language:
    return "ru" if request.headers.get("Accept-Language", "").lower().startswith("ru") else "en"


def explain_faults(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def bad_input(request: Request, error: InputError) -> JSONResponse:
        status = 404 if isinstance(error, UnknownPatient | UnknownAlgorithm | NotPrepared) else 422
        return JSONResponse({"detail": translate(error.message, language_of(request))}, status)

    @app.exception_handler(RequestValidationError)
    async def bad_request(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()]
        detail = "; ".join(faults[:_MOST_FAULTS_SHOWN])
        return JSONResponse({"detail": detail.encode(errors="replace").decode()}, 422)
