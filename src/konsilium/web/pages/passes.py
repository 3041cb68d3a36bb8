"""Links and sessions. A person is a token whose own secret nobody holds; revoking it ends all their passes."""

import secrets
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, and_, bindparam, delete, func, insert, or_, select, update

from konsilium.storage.access_tables import tokens
from konsilium.storage.database import Database
from konsilium.storage.workbench_tables import passes
from konsilium.web.roles import Role
from konsilium.web.tokens import Token, as_token, digest_of, issue_token, list_tokens

LINKS = ("link", "once")
_ONCE_LASTS = timedelta(days=1)
# Whoever holds a lasting link can open it again; a one-time link cannot be.
_SESSION_LASTS = {"link": timedelta(hours=12), "once": timedelta(days=30)}
_VALID = and_(
    passes.c.digest == bindparam("shown"),
    passes.c.kind.in_(bindparam("kinds", expanding=True)),
    or_(passes.c.expires.is_(None), passes.c.expires > bindparam("now")),
    or_(passes.c.kind != "once", passes.c.used.is_(None)),
)
_HOLDER = select(tokens).join(passes).where(_VALID)


def invite(
    database: Database,
    name: str,
    role: Role,
    *,
    expires: datetime | None = None,
    scope: str | None = None,
    once: bool = False,
) -> tuple[Token, str]:
    """A new person, and the path of their link."""
    person, _ = issue_token(database, name, role, expires=expires, scope=scope)
    return person, new_link(database, person.id, once=once)


def new_link(database: Database, person: str, *, once: bool = False, keep_session: str = "") -> str:
    """The path of a link that replaces the person's earlier one. A lasting link also ends their sessions."""
    replaced = passes.c.kind.in_(["once"] if once else [*LINKS, "session"])
    ending = update(passes).where(passes.c.token == person, replaced, passes.c.digest != digest_of(keep_session))
    with database.write() as connection:
        connection.execute(ending.values(expires=_now()))
        return "/enter/" + _issue(connection, person, "once" if once else "link", _ONCE_LASTS if once else None)


def administrator_link(database: Database, *, only_first: bool = False) -> str | None:
    """A one-time link. With `only_first`, there is none once an administrator has signed in."""
    visits = last_visits(database)
    known = [one for one in list_tokens(database) if one.role == Role.ADMINISTRATOR and one.id in visits]
    active = [one for one in known if one.state == "active"]
    if only_first and any(visits[one.id] for one in active):
        return None
    if active:
        return new_link(database, active[0].id, once=True)
    return invite(database, "Administrator", Role.ADMINISTRATOR, once=True)[1]


def holder(database: Database, secret: str, kinds: tuple[str, ...] = ("session",)) -> Token | None:
    with database.read() as connection:
        row = connection.execute(_HOLDER, _shown(secret, kinds)).first()
    person = as_token(row) if row else None
    return person if person and person.state == "active" else None


def has_entered_by(database: Database, session: str, link: str) -> bool:
    """Whether the session's holder is the one who has used this link."""
    user = select(passes.c.token).where(passes.c.digest == digest_of(link), passes.c.used.is_not(None))
    person = holder(database, session)
    with database.read() as connection:
        return person is not None and connection.scalar(user) == person.id


def open_session(database: Database, link: str) -> tuple[str, timedelta] | None:
    """A session's secret and life. Of several callers with a one-time link, one gets it."""
    if not (person := holder(database, link, LINKS)):
        return None
    with database.write() as connection:
        using = update(passes).where(_VALID).values(used=_now()).returning(passes.c.kind)
        if not (kind := connection.execute(using, _shown(link, LINKS)).scalar()):
            return None
        connection.execute(delete(passes).where(passes.c.kind == "session", passes.c.expires < _now()))
        return _issue(connection, person.id, "session", _SESSION_LASTS[kind]), _SESSION_LASTS[kind]


def close_session(database: Database, secret: str) -> None:
    with database.write() as connection:
        connection.execute(delete(passes).where(_VALID), _shown(secret, ("session",)))


def last_visits(database: Database) -> dict[str, datetime | None]:
    """For each person, when they last signed in."""
    with database.read() as connection:
        rows = connection.execute(select(passes.c.token, func.max(passes.c.used)).group_by(passes.c.token))
        return {person: used and used.replace(tzinfo=UTC) for person, used in rows}


def _issue(connection: Connection, person: str, kind: str, lasts: timedelta | None) -> str:
    secret = secrets.token_urlsafe(32)
    expires = lasts and _now() + lasts
    connection.execute(insert(passes).values(digest=digest_of(secret), token=person, kind=kind, expires=expires))
    return secret


def _shown(secret: str, kinds: tuple[str, ...]) -> dict[str, object]:
    return {"shown": digest_of(secret), "kinds": kinds, "now": _now()}


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
