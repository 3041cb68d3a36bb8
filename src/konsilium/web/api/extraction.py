"""Online extraction (5.1.5)."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field

from konsilium.descriptions import Description
from konsilium.extraction.feature import RecordContext
from konsilium.web.access import Allow
from konsilium.web.api import schemas
from konsilium.web.api.replies import described, reply
from konsilium.web.roles import Role
from konsilium.web.services import ServicesDep

MAX_TEXT_CHARACTERS = 500_000

router = APIRouter(prefix="/api", tags=["Extraction"])


class Note(Description):
    text: str = Field(max_length=MAX_TEXT_CHARACTERS, examples=["Головная боль. АД 150/95 мм рт. ст."])
    date: schemas.Day | None = None
    sex: Literal["female", "male"] | None = None
    age: float | None = Field(None, ge=0, le=120, strict=True)


@router.post("/extract", **described(Allow(Role.CLINICIAN, Role.ANALYST, Role.SUPPLIER), schemas.Extraction))
def extract(note: Note, services: ServicesDep) -> Response:
    """Find the features of a text. Nothing is stored."""
    features = services.extractor.extract(note.text, RecordContext(note.date, note.sex, note.age))
    return reply({"features": [feature.to_json() for feature in features], "version": services.extractor.version})
