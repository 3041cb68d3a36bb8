"""Who is calling, and whether they may."""

from typing import Annotated

from fastapi import HTTPException, Request, Security
from fastapi.security import HTTPBearer

from konsilium.web.roles import Role
from konsilium.web.services import services_of
from konsilium.web.tokens import Token, find_token

_BEARER = HTTPBearer(scheme_name="token", description="Made by `konsilium token create`.", auto_error=False)


def admit(request: Request, secret: str | None) -> Token:
    """The token behind a secret. The request counts towards its rate, and is logged under its name."""
    return admit_holder(request, find_token(services_of(request).database, secret) if secret else None)


def admit_holder(request: Request, token: Token | None) -> Token:
    services = services_of(request)
    if token is None:
        _slow_down(services.failures.wait(request.client.host if request.client else ""))
        raise HTTPException(401, "A valid token is needed.", {"WWW-Authenticate": "Bearer"})
    request.state.caller = token
    _slow_down(services.requests.wait(token.id))
    return token


def _slow_down(seconds: int) -> None:
    if seconds:
        raise HTTPException(429, "Too many requests.", {"Retry-After": str(seconds)})


class Allow:
    """A dependency that lets in the given roles and the administrator."""

    def __init__(self, *roles: Role) -> None:
        self.roles = (*roles, Role.ADMINISTRATOR)

    def check(self, caller: Token) -> Token:
        if caller.role not in self.roles:
            raise HTTPException(403, f"This needs one of the roles: {', '.join(self.roles)}.")
        return caller

    async def __call__(self, request: Request, _: Annotated[object, Security(_BEARER)] = None) -> Token:
        return self.check(request.state.caller)
