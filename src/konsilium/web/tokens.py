"""Tokens. A secret is shown once; the database keeps only its hash."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import Row, bindparam, func, insert, select, update

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.storage.access_tables import tokens
from konsilium.storage.database import DatabaseSource, using
from konsilium.web.roles import Role

MAX_NAME_CHARACTERS = 200
_BY_DIGEST = select(tokens).where(tokens.c.digest == bindparam("digest"))


@dataclass(frozen=True)
class Token:
    id: str
    name: str
    """Who holds it. A supplier's records are stored under this name."""
    role: Role
    scope: str | None
    """What it was issued for, such as one study."""
    created: datetime
    expires: datetime | None
    revoked: datetime | None

    @property
    def state(self) -> Literal["active", "expired", "revoked"]:
        if self.revoked:
            return "revoked"
        return "expired" if self.expires and self.expires <= datetime.now(UTC) else "active"

    def to_json(self) -> dict[str, object]:
        times = {"created": self.created, "expires": self.expires, "revoked": self.revoked}
        shown = {name: time and time.isoformat(timespec="seconds") for name, time in times.items()}
        return {"id": self.id, "name": self.name, "role": self.role.value, "state": self.state, **shown}


def issue_token(
    db: DatabaseSource, name: str, role: Role | str, *, expires: datetime | None = None, scope: str | None = None
) -> tuple[Token, str]:
    """The new token and its secret."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or not name.isprintable():
        message = Phrase("A token's name takes 1 to {} printable characters.", "В имени токена от 1 до {} знаков.")
        raise InputError(message.format(MAX_NAME_CHARACTERS))
    secret = f"kon_{secrets.token_urlsafe(32)}"
    row = insert(tokens).values(
        id=secrets.token_hex(6),
        digest=digest_of(secret),
        name=name,
        role=Role(role).value,
        scope=scope,
        created=_stored(datetime.now(UTC)),
        expires=expires and _stored(expires),
    )
    with using(db, create=True) as database, database.write() as connection:
        return as_token(connection.execute(row.returning(tokens)).one()), secret


def find_token(db: DatabaseSource, secret: str) -> Token | None:
    """None when the secret is unknown, expired or revoked."""
    with using(db) as database, database.read() as connection:
        row = connection.execute(_BY_DIGEST, {"digest": digest_of(secret)}).first()
    token = as_token(row) if row else None
    return token if token and token.state == "active" else None


def revoke_token(db: DatabaseSource, token_id: str) -> None:
    """It stops working at the next request."""
    first_time = func.coalesce(tokens.c.revoked, _stored(datetime.now(UTC)))
    with using(db) as database, database.write() as connection:
        if not connection.execute(update(tokens).where(tokens.c.id == token_id).values(revoked=first_time)).rowcount:
            raise InputError(
                Phrase(
                    "No token has this id. `konsilium token list` shows the ids.",
                    "Токена с таким номером нет. Номера показывает `konsilium token list`.",
                )
            )


def list_tokens(db: DatabaseSource) -> list[Token]:
    with using(db) as database, database.read() as connection:
        return [as_token(row) for row in connection.execute(select(tokens).order_by(tokens.c.created))]


def digest_of(secret: str) -> bytes:
    # A secret has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def _stored(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(tzinfo=None)


def as_token(row: Row[Any]) -> Token:
    created, expires, revoked = (time and time.replace(tzinfo=UTC) for time in (row.created, row.expires, row.revoked))
    return Token(row.id, row.name, Role(row.role), row.scope, created, expires, revoked)
