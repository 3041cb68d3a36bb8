"""How extracted features and structured fields lie in the database, and which stored records count."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Any

import orjson
from sqlalchemy import ColumnElement, and_, exists, or_

from konsilium.extraction.feature import Entry, Feature
from konsilium.storage.record_tables import records


def encode_features(features: Sequence[Feature]) -> str:
    """A JSON array for each, in the order of `Feature`'s fields; so a new field may only be added at the end."""
    return orjson.dumps(list(map(tuple, features)), default=_plain).decode()


def decode_features(stored: str | None) -> list[Feature]:
    return [Feature(*values) for values in orjson.loads(stored or "[]")]


def decode_structured(stored: str | None) -> tuple[dict[str, str], list[Entry], list[str]]:
    """A record's columns, its coded entries, and the faults seen in reading it."""
    if stored is None:
        return {}, [], []
    parts = orjson.loads(stored)
    return parts["fields"], [Entry(**entry) for entry in parts["entries"]], parts["faults"]


def is_latest_version(received_by: datetime.datetime | None = None) -> ColumnElement[bool]:
    """A supplier's own version numbers decide; where they are equal or absent, the order of arrival does."""
    other = records.alias("other")
    is_later = or_(
        other.c.revision > records.c.revision,
        and_(other.c.revision == records.c.revision, other.c.id == records.c.id, other.c.version > records.c.version),
    )
    replaces = exists().where(other.c.series == records.c.series, other.c.supplier == records.c.supplier, is_later)
    if received_by is None:
        return ~replaces
    return and_(records.c.received <= received_by, ~replaces.where(other.c.received <= received_by))


def _plain(value: Any) -> object:
    return dict(value) if isinstance(value, Mapping) else list(value)
