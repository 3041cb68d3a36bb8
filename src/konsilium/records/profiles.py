"""Reading profiles from the database."""

import datetime
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import Any

from sqlalchemy import Select, bindparam, select

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.records.facts import ProfileRecord
from konsilium.records.profile import Profile
from konsilium.records.stored import decode_features, is_latest_version
from konsilium.storage.bulk import among
from konsilium.storage.database import DatabaseSource, using
from konsilium.storage.record_tables import extractions, patients, records

_COLUMNS = ("patient", "number", "id", "supplier", "version", "date", "sex", "age", "birth_date", "text")
_ROWS_AT_ONCE = 500


class UnknownPatient(InputError):
    """No record names this patient."""


def _query(received_by: datetime.datetime | None = None) -> Select[Any]:
    columns = select(*(records.c[name] for name in _COLUMNS), extractions.c.features)
    return columns.outerjoin_from(records, extractions).where(is_latest_version(received_by))


_OF_PATIENT = records.c.patient == bindparam("patient")
_AS_IT_STANDS = _query().where(_OF_PATIENT)


def read_profile(
    patient: str, db: DatabaseSource, *, on: datetime.date | None = None, received_by: datetime.datetime | None = None
) -> Profile:
    """The profile from the records dated up to `on`.

    `received_by` shows what the database held at a past moment, before later records and corrections came.
    It is in UTC unless it has a zone.
    """
    if received_by and received_by.tzinfo:
        received_by = received_by.astimezone(datetime.UTC).replace(tzinfo=None)
    query = _query(received_by).where(_OF_PATIENT) if received_by else _AS_IT_STANDS
    values = {"patient": patient.strip() if patient.isprintable() else ""}
    with using(db) as database, database.read() as connection:
        rows = connection.execute(query, values).all()
        if not rows and connection.scalar(select(records.c.number).where(_OF_PATIENT).limit(1), values) is None:
            raise UnknownPatient(Phrase("No record names this patient.", "Нет ни одной записи об этом пациенте."))
    profile = _profile(values["patient"], rows)
    return profile.as_of(on) if on else profile


def iter_profiles(db: DatabaseSource, patients: Collection[str] | None = None) -> Iterator[Profile]:
    """Every patient's profile, or these patients', in one pass over one state of the database."""
    with using(db) as database, database.read() as connection:
        query = _query().order_by(records.c.patient).execution_options(yield_per=_ROWS_AT_ONCE)
        if patients is not None:
            query = query.where(among(connection, records.c.patient, patients))
        for patient, rows in groupby(connection.execute(query), key=lambda row: row[0]):
            yield _profile(patient, rows)


def list_patients(db: DatabaseSource, *, after: str = "", limit: int = 100) -> list[str]:
    query = select(patients.c.patient).distinct().where(patients.c.patient > after).order_by(patients.c.patient)
    with using(db) as database, database.read() as connection:
        return list(connection.scalars(query.limit(limit)))


def _profile(patient: str, rows: Iterable[Any]) -> Profile:
    read = []
    for _, number, id_, supplier, version, date, sex, age, born, text, stored in rows:
        features = None if stored is None else decode_features(stored)
        read.append(ProfileRecord(number, id_, supplier, version, date, sex, age, born, text, features))
    return Profile(patient, tuple(sorted(read, key=lambda record: (record.date, record.number))))
