"""The algorithms, on plain rows."""

from typing import Annotated

from fastapi import APIRouter, Body, Path, Request, Response

from konsilium.algorithms.registry import list_algorithms
from konsilium.web.access import Allow
from konsilium.web.api import schemas
from konsilium.web.api.replies import described, reply
from konsilium.web.faults import language_of
from konsilium.web.roles import Role
from konsilium.web.services import ServicesDep

router = APIRouter(prefix="/api/algorithms", tags=["Algorithms"])

_USERS = Allow(Role.CLINICIAN, Role.ANALYST)


@router.get("", **described(_USERS, schemas.Algorithms))
def algorithms(request: Request, services: ServicesDep) -> Response:
    """Each algorithm's inputs and population."""
    return reply({"algorithms": [item.to_json(language_of(request)) for item in list_algorithms(services.database)]})


@router.post("/{name}", **described(_USERS, schemas.Advice))
def run_algorithm(
    request: Request,
    name: Annotated[str, Path(examples=["kdigo-gfr"])],
    row: Annotated[dict[str, bool | float | str | None], Body(examples=[{"age": 64, "egfr": 52}])],
    services: ServicesDep,
) -> Response:
    """Run one on named inputs. A refusal has status 200 and also stands in `error`, as a trial expects."""
    advice = list_algorithms(services.database, [name])[0].run(row)
    return reply(advice.to_json(language_of(request)) | advice.reply())
