"""Replies in JSON, and how each route describes itself."""

from typing import Any

import orjson
from fastapi import Depends, Response
from pydantic import BaseModel

from konsilium.web.access import Allow
from konsilium.web.faults import Fault

_FAULTS = {
    400: "The body cannot be read.",
    401: "The token is missing, unknown, expired or revoked.",
    403: "The token's role may not do this.",
    404: "There is no such patient or algorithm.",
    413: "The body is too large or nests too deep.",
    422: "Bad input.",
    429: "Too many requests. See Retry-After.",
}


def reply(content: object, status: int = 200, media_type: str = "application/json") -> Response:
    """Straight from the library's result: checking each feature against its schema would double the time."""
    return Response(orjson.dumps(content), status, media_type=media_type)


def described(allow: Allow, schema: type[BaseModel] | None, **operation: object) -> dict[str, Any]:
    """A route's options: who may call it, what it replies, and any more of its OpenAPI operation."""
    return {
        "dependencies": [Depends(allow)],
        "response_model": schema,
        "responses": {status: {"model": Fault, "description": text} for status, text in _FAULTS.items()},
        "openapi_extra": {"x-roles": list(allow.roles), **operation},
    }
