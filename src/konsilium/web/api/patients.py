"""Profiles and recommendations."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from konsilium.records.profiles import list_patients
from konsilium.web.access import Allow
from konsilium.web.api import schemas
from konsilium.web.api.replies import described, reply
from konsilium.web.faults import language_of
from konsilium.web.roles import Role
from konsilium.web.services import ServicesDep
from konsilium.workflows.advice import advise, current_profile

router = APIRouter(prefix="/api/patients", tags=["Patients"])

_CLINICIAN = Allow(Role.CLINICIAN)
_Day = Annotated[schemas.Day | None, Query(description="As of the end of this day.")]
_FHIR = "application/fhir+json"
_BUNDLE = {"200": {"content": {_FHIR: {"schema": {"type": "object"}}}}}


@router.get("", **described(_CLINICIAN, schemas.Patients))
def patients(
    services: ServicesDep,
    after: Annotated[str, Query(pattern=r"^[^\x00]*$")] = "",
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
) -> Response:
    """The patients' ids, in order."""
    page = list_patients(services.database, after=after, limit=limit)
    return reply({"patients": page, "next": page[-1] if len(page) == limit else None})


# An id may hold a slash, as in 1234/25, so the routes that go on after it come first.
@router.get("/{patient:path}/recommendations", **described(_CLINICIAN, schemas.Recommendations))
def recommendations(
    request: Request,
    patient: str,
    services: ServicesDep,
    on: _Day = None,
    algorithm: Annotated[tuple[str, ...], Query(description="Only these algorithms.")] = (),
    prepared: Annotated[bool, Query(description="Read what `konsilium process` stored. Not with `on`.")] = False,
) -> Response:
    """Each algorithm's answer or refusal, with the PPV and NPV of its last trial (7.2.6)."""
    result = advise(
        patient, services.database, on=on, algorithms=algorithm, extractor=services.extractor, prepared=prepared
    )
    return reply(result.to_json(language_of(request)))


@router.get("/{patient:path}/fhir", **described(_CLINICIAN, None, responses=_BUNDLE), response_class=Response)
def fhir_bundle(patient: str, services: ServicesDep, on: _Day = None) -> Response:
    """The profile as a FHIR R4 bundle."""
    bundle = current_profile(patient, services.database, services.extractor, on).to_fhir()
    return reply(bundle, media_type=_FHIR)


@router.get("/{patient:path}", **described(_CLINICIAN, schemas.Profile))
def profile(patient: str, services: ServicesDep, on: _Day = None) -> Response:
    """Each feature's history, with its record and sentence. Pending records are processed first."""
    return reply(current_profile(patient, services.database, services.extractor, on).to_json())
