"""Suppliers' records, and their quality."""

from typing import Annotated

import orjson
from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.datastructures import UploadFile

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.records.intake import ingest
from konsilium.records.processing import process_patients
from konsilium.records.quality import Period, check_quality
from konsilium.records.sources import Upload
from konsilium.web.access import Allow
from konsilium.web.api import schemas
from konsilium.web.api.replies import described, reply
from konsilium.web.roles import Role
from konsilium.web.services import ServicesDep

router = APIRouter(prefix="/api", tags=["Records"])

_FILE = {"type": "string", "format": "binary"}
_RECORD = {"id": "r1", "patient": "p1", "date": "2025-03-05", "sex": "f", "age": 64, "text": "АД 150/95."}
_BODIES = {
    "application/json": {"schema": {"type": ["array", "object"]}, "example": [_RECORD]},
    "application/fhir+json": {"schema": {"type": "object"}},
    "application/xml": {"schema": _FILE},
    "text/csv": {"schema": _FILE},
    "application/octet-stream": {"schema": _FILE},
    "multipart/form-data": {"schema": {"type": "object", "properties": {"file": {"type": "array", "items": _FILE}}}},
}
_NOTHING = Phrase("The request holds no records.", "В запросе нет записей.")


async def _uploads(request: Request) -> list[Upload]:
    if request.headers.get("Content-Type", "").lower().startswith("multipart/form-data"):
        async with request.form() as form:
            parts = [part for _, part in form.multi_items()]
            files = [Upload(part.filename or "", await part.read()) for part in parts if isinstance(part, UploadFile)]
        if len(files) < len(parts):
            raise InputError(Phrase("Each part of the form must be a file.", "Каждая часть формы должна быть файлом."))
        return files
    return [Upload("request", await request.body())]


def _as_table(upload: Upload) -> Upload:
    """A JSON record, or a list of them, as JSON Lines. Intake tells all other formats by their content."""
    try:
        parsed = orjson.loads(upload.content.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError:
        return upload
    if isinstance(parsed, dict) and "resourceType" in parsed:
        return Upload(f"{upload.name.removesuffix('.json')}.json", upload.content)
    try:
        lines = map(orjson.dumps, parsed if isinstance(parsed, list) else [parsed])
        return Upload(upload.name, b"\n".join(lines))
    except orjson.JSONEncodeError:
        return upload


@router.post(
    "/records", **described(Allow(Role.SUPPLIER), schemas.Intake, requestBody={"required": True, "content": _BODIES})
)
def take_records(
    request: Request,
    uploads: Annotated[list[Upload], Depends(_uploads)],
    services: ServicesDep,
    process: Annotated[bool, Query(description="Extract the features before replying.")] = False,
) -> Response:
    """Take JSON records, a table, a CDA document or a FHIR bundle, as the body or as a form's files.

    Always read `rejected`: the status is 422 only when every record was. Sending a record again changes nothing.
    """
    uploads = [_as_table(upload) for upload in uploads]
    if not any(upload.content for upload in uploads):
        raise InputError(_NOTHING)
    caller = request.state.caller
    supplier = caller.name if caller.role == Role.SUPPLIER else None
    result = ingest(uploads, services.database, supplier=supplier, only_supplier=supplier is not None)
    if process:
        process_patients(services.database, result.patients, services.extractor)
    if result.rejected and not (result.accepted or result.duplicates):
        return reply({"detail": "Every record was rejected."} | result.to_json(), 422)
    return reply(result.to_json())


@router.get("/quality", **described(Allow(Role.ANALYST), schemas.Quality))
def quality(services: ServicesDep, period: Period = "month") -> Response:
    """Faults found by format and logic control (5.1.3), by supplier and over time."""
    return reply(check_quality(services.database, period).to_json())
