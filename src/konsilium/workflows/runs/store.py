"""Runs in the database. Settings and results are JSON, and files are kept as they came."""

import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import orjson
from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.reports.document import Report, Verdict
from konsilium.reports.protocol import Protocol
from konsilium.storage.database import Database
from konsilium.storage.workbench_tables import run_files, runs
from konsilium.workflows.runs.freezing import freeze, thaw

FORMAT = 1
MAX_TITLE_CHARACTERS = 200
UPLOAD = "upload"
"""The kind of a run that only holds files, until settings are chosen for them."""
_UPLOAD_LASTS = timedelta(days=1)

State = Literal["unfinished", "done", "failed"]
Part = Literal["input", "form", "output", "result"]
Files = Mapping[str, bytes]


@dataclass(frozen=True)
class Run:
    id: str
    kind: str
    title: str
    author: str
    created: datetime
    state: State
    settings: dict[str, Any]
    summary: Verdict | None
    """The verdict, or why the run failed or stopped."""
    protocol: Protocol | None


def add_run(
    database: Database, kind: str, title: str, author: str, settings: Mapping[str, object], inputs: Files
) -> str:
    run, now = secrets.token_hex(8), datetime.now(UTC).replace(tzinfo=None)
    facts = {"kind": kind, "title": title[:MAX_TITLE_CHARACTERS], "author": author, "created": now}
    row = facts | {"id": run, "format": FORMAT, "state": "unfinished", "settings": orjson.dumps(settings).decode()}
    with database.write() as connection:
        _delete(connection, runs.c.kind == UPLOAD, runs.c.created < now - _UPLOAD_LASTS)
        connection.execute(insert(runs), row)
        _put(connection, run, "input", inputs)
    return run


def find_run(database: Database, run: str) -> Run | None:
    with database.read() as connection:
        row = connection.execute(select(runs).where(runs.c.id == run)).first() if run.isalnum() else None
    if row and row.format > FORMAT:
        raise InputError(
            Phrase(
                "A newer release of Konsilium stored this run. Upgrade to open it.",
                "Этот расчёт сохранён более новой версией Konsilium. Обновите программу, чтобы открыть его.",
            )
        )
    return _run(row) if row else None


def list_runs(database: Database, kinds: Collection[str], limit: int, offset: int = 0) -> list[Run]:
    """Newest first."""
    query = select(runs).where(runs.c.kind.in_(kinds), runs.c.format <= FORMAT).order_by(runs.c.created.desc())
    with database.read() as connection:
        return [_run(row) for row in connection.execute(query.limit(limit).offset(offset))]


def settle_run(
    database: Database, run: str, state: State, summary: Verdict | None, files: Mapping[Part, Files] | None = None
) -> None:
    """The files take the place of those that an earlier attempt left."""
    values = {"state": state, "summary": summary and freeze(summary).decode()}
    with database.write() as connection:
        connection.execute(update(runs).where(runs.c.id == run).values(values))
        for part, named in (files or {}).items():
            connection.execute(delete(run_files).where(*_of(run, part)))
            _put(connection, run, part, named)


def add_files(database: Database, run: str, part: Part, files: Files) -> None:
    with database.write() as connection:
        connection.execute(delete(run_files).where(*_of(run, part), run_files.c.name.in_(files)))
        _put(connection, run, part, files)


def save_protocol(database: Database, run: str, protocol: Protocol) -> None:
    with database.write() as connection:
        connection.execute(update(runs).where(runs.c.id == run).values(protocol=protocol.model_dump_json()))


def delete_run(database: Database, run: str) -> None:
    with database.write() as connection:
        _delete(connection, runs.c.id == run)


def file_names(database: Database, run: str, part: Part) -> list[str]:
    with database.read() as connection:
        return sorted(connection.scalars(select(run_files.c.name).where(*_of(run, part))))


def read_files(database: Database, run: str, part: Part, names: Collection[str] | None = None) -> dict[str, bytes]:
    query = select(run_files.c.name, run_files.c.content).where(*_of(run, part))
    with database.read() as connection:
        rows = connection.execute(query if names is None else query.where(run_files.c.name.in_(names)))
        return {row.name: row.content for row in rows}


def read_report(database: Database, run: str) -> Report:
    files = read_files(database, run, "result")
    report: Report = thaw(files["report.json"], files)
    return report


def _of(run: str, part: Part) -> list[ColumnElement[bool]]:
    return [run_files.c.run == run, run_files.c.part == part]


def _put(connection: Connection, run: str, part: Part, files: Files) -> None:
    for name, content in files.items():
        connection.execute(insert(run_files), {"run": run, "part": part, "name": name, "content": content})


def _delete(connection: Connection, *which: ColumnElement[bool]) -> None:
    connection.execute(delete(run_files).where(run_files.c.run.in_(select(runs.c.id).where(*which))))
    connection.execute(delete(runs).where(*which))


def _run(row: Row[Any]) -> Run:
    protocol = Protocol.model_validate_json(row.protocol) if row.protocol else None
    created, summary = row.created.replace(tzinfo=UTC), thaw(row.summary) if row.summary else None
    settings = orjson.loads(row.settings)
    return Run(row.id, row.kind, row.title, row.author, created, row.state, settings, summary, protocol)
