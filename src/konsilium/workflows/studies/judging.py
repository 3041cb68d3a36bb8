"""The queue of doubtful pairs, and judges' votes. A pair is stored without its authors and its cases."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import orjson
from sqlalchemy import Connection, bindparam, exists, func, insert, select, update

from konsilium.matching.votes import pair_key
from konsilium.panel.results import DoubtfulPair
from konsilium.storage.bulk import upsert
from konsilium.storage.database import Database
from konsilium.storage.study_tables import study_pairs as pairs
from konsilium.storage.study_tables import study_votes as votes
from konsilium.workflows.studies.answering import is_final
from konsilium.workflows.studies.members import Duty, Member
from konsilium.workflows.studies.study import NotFound, Study, now, storable, take_turn

JUDGES = 3
SEAT_HELD = timedelta(minutes=10)
"""How long a pair waits for a judge who has it on screen before it goes to another."""

_CAST = votes.c.same.is_not(None)
_OF_PAIR, _OWN = votes.c.pair == pairs.c.id, votes.c.member == bindparam("judge")
_QUEUED = (pairs.c.study == bindparam("study")) & pairs.c.place.is_not(None)
_OTHERS_SEATS = select(func.count()).where(_OF_PAIR, ~_OWN, _CAST | (votes.c.time > bindparam("held_since")))
_OPEN = _QUEUED & ~exists().where(_OF_PAIR, _OWN, _CAST) & (_OTHERS_SEATS.scalar_subquery() < JUDGES)
_NEXT = select(pairs.c.id, pairs.c.a, pairs.c.b).where(_OPEN).order_by(pairs.c.place).limit(1)
_DONE = select(func.count()).where(_OWN, _CAST)
_LEFT = select(
    select(func.count()).where(_QUEUED).scalar_subquery()
    - _DONE.where(select(pairs.c.place).where(_OF_PAIR).scalar_subquery().is_not(None)).scalar_subquery()
)
_SEAT = (votes.c.pair == bindparam("chosen")) & _OWN
_TAKE_SEAT, _CHANGE_SEAT = insert(votes), update(votes).where(_SEAT)
_SETTLE = (
    update(pairs)
    .where(pairs.c.id == bindparam("chosen"), select(func.count()).where(_OF_PAIR, _CAST).scalar_subquery() >= JUDGES)
    .values(place=None)
)
_OFFERED = select(pairs.c.id, pairs.c.a, pairs.c.b, votes.c.same).join(votes).where(_OWN)
_ONE = _OFFERED.where(pairs.c.id == bindparam("chosen"))
_LAST = _OFFERED.where(_CAST).order_by(votes.c.time.desc()).limit(1)


@dataclass(frozen=True)
class Pair:
    id: str
    a: str
    b: str
    same: bool | None = None
    """This judge's own vote."""


@dataclass(frozen=True)
class Bench:
    judged: int
    left: int
    admitted: bool
    """A panel doctor sees pairs only once their own answers are final."""
    pair: Pair | None
    last: Pair | None


def queue_pairs(database: Database, study: Study, doubtful: Sequence[DoubtfulPair]) -> None:
    """Make these the queue, in this order. Votes on any pair stay."""
    rows = []
    for place, pair in enumerate(doubtful):
        digest = hashlib.sha256(orjson.dumps([study.id, *pair_key(pair.a, pair.b)])).hexdigest()
        rows.append({"id": digest[:24], "study": study.id, "a": pair.a, "b": pair.b, "place": place})
    with database.write() as connection:
        take_turn(connection, study)
        connection.execute(update(pairs).where(pairs.c.study == study.id).values(place=None))
        if rows:
            upsert(connection, pairs, rows)


def pairs_left(database: Database, judge: Member) -> int:
    with database.read() as connection:
        left: int = connection.execute(_LEFT, _bound(judge)).scalar_one()
    return left


def open_bench(database: Database, judge: Member, pair_id: str | None = None) -> Bench:
    """Seat the judge at the most pressing pair that lacks three, or show again one that they were given."""
    bound = _bound(judge)
    with database.read() as connection:
        judged, left = (connection.execute(count, bound).scalar_one() for count in (_DONE, _LEFT))
        if judge.duty is Duty.PANEL and not is_final(connection, judge):
            return Bench(judged, left, False, None, None)
        if pair_id:
            return Bench(judged, left, True, _offered(connection, judge, pair_id), None)
        last = connection.execute(_LAST, bound).first()
    pair = _take_seat(database, judge) if left and not judge.study.closed else None
    return Bench(judged, left, True, pair, Pair(*last) if last else None)


def _take_seat(database: Database, judge: Member) -> Pair | None:
    with database.write() as connection:
        take_turn(connection, judge.study)
        row = connection.execute(_NEXT, _bound(judge)).first()
        if row is None:
            return None
        if not connection.execute(_CHANGE_SEAT, {"chosen": row.id, "judge": judge.id, "time": now()}).rowcount:
            connection.execute(_TAKE_SEAT, {"pair": row.id, "member": judge.id, "time": now()})
    return Pair(*row)


def save_vote(database: Database, judge: Member, pair_id: str, same: bool) -> None:
    """A vote that comes after three others is stored too, but not counted."""
    judge.study.require_open()
    with database.write() as connection:
        take_turn(connection, judge.study)
        pair = _offered(connection, judge, pair_id)
        vote: dict[str, object] = {"chosen": pair.id, "judge": judge.id, "same": same}
        connection.execute(_CHANGE_SEAT, vote | {"time": now()} if pair.same is None else vote)
        connection.execute(_SETTLE, {"chosen": pair.id})


def _offered(connection: Connection, judge: Member, pair_id: str) -> Pair:
    row = connection.execute(_ONE, {"judge": judge.id, "chosen": storable(pair_id)}).first()
    if row is None:
        raise NotFound
    return Pair(*row)


def _bound(judge: Member) -> dict[str, object]:
    return {"judge": judge.id, "study": judge.study.id, "held_since": now() - SEAT_HELD}
