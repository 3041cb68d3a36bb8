"""A CDS Hooks 2.0 service. It reads the stored profile, and never calls the client's FHIR server."""

import re
import textwrap
from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from konsilium.algorithms.recommendations import Recommendation
from konsilium.algorithms.trial_results import describe_trial
from konsilium.language import Language, Phrase, join_phrases, translate
from konsilium.records.profiles import UnknownPatient
from konsilium.web.access import Allow
from konsilium.web.api.replies import described
from konsilium.web.faults import language_of
from konsilium.web.roles import Role
from konsilium.web.services import ServicesDep
from konsilium.workflows.advice import advise

SERVICE_ID = "konsilium"
LONGEST_SUMMARY = 139

router = APIRouter(prefix="/cds-services", tags=["CDS Hooks"])

_CLINICIAN = Allow(Role.CLINICIAN)
_MARKDOWN = re.compile(r"([\\`*_\[\]<>&#|~])")
_UNRECORDED = Phrase("Not in the records, and taken as absent: {}.", "В записях нет, принято за отсутствие: {}.")


class Service(BaseModel):
    hook: str = "patient-view"
    id: str = SERVICE_ID
    title: str = "Konsilium"
    description: str = "Risk scores from the patient's profile, with the predictive values of their last trials."


class Discovery(BaseModel):
    services: list[Service]


class Context(BaseModel):
    user: str = Field(alias="userId", min_length=1)
    patient: str = Field(alias="patientId", min_length=1)


class Call(BaseModel):
    hook: Literal["patient-view"]
    instance: str = Field(alias="hookInstance", min_length=1)
    context: Context


class Source(BaseModel):
    label: str = "Konsilium"


class Card(BaseModel):
    summary: str = Field(max_length=LONGEST_SUMMARY)
    detail: str
    indicator: Literal["info", "warning"]
    source: Source = Source()


class Cards(BaseModel):
    cards: list[Card]


@router.get("", **described(_CLINICIAN, Discovery))
async def discovery() -> Discovery:
    """The services on offer."""
    return Discovery(services=[Service()])


@router.post(f"/{SERVICE_ID}", **described(_CLINICIAN, Cards))
def patient_view(request: Request, call: Call, services: ServicesDep) -> Cards:
    """A card from each algorithm whose population the patient is not outside. An unknown patient gets none."""
    try:
        result = advise(call.context.patient, services.database, extractor=services.extractor)
    except UnknownPatient:
        return Cards(cards=[])
    request.state.patient = result.patient
    shown = (item for item in result.items if not item.advice.is_outside_population)
    return Cards(cards=[_card(item, language_of(request)) for item in shown])


def _card(item: Recommendation, language: Language) -> Card:
    advice = item.advice
    paragraphs = [advice.text]
    if not advice.refusals:
        paragraphs.append(describe_trial(item.trial))
        if silent := [advice.labels.get(name, name) for name, found in advice.readings.items() if found.unrecorded]:
            paragraphs.append(_UNRECORDED.format(join_phrases("; ", silent)))
    headline = f"{translate(item.title, language)}. {translate(advice.text, language)}"
    return Card(
        summary=textwrap.shorten(headline, LONGEST_SUMMARY, placeholder="…"),
        detail="\n\n".join(_MARKDOWN.sub(r"\\\1", translate(paragraph, language)) for paragraph in paragraphs),
        indicator="warning" if advice.positive else "info",
    )
