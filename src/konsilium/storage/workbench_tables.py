"""Sign-in to the pages, stored runs, and the systems that a trial may call."""

from sqlalchemy import Column, DateTime, ForeignKey, Integer, LargeBinary, Table, Text

from konsilium.storage.access_tables import tokens
from konsilium.storage.metadata import metadata

passes = Table(
    "passes",
    metadata,
    Column("digest", LargeBinary, primary_key=True),  # SHA-256 of the secret
    Column("token", Text, ForeignKey(tokens.c.id), nullable=False, index=True),
    Column("kind", Text, nullable=False),  # link, once (a one-time link) or session
    Column("expires", DateTime),  # UTC, as are all times here
    Column("used", DateTime),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("format", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("created", DateTime, nullable=False),
    Column("state", Text, nullable=False),  # unfinished, done or failed
    Column("settings", Text, nullable=False),  # JSON, as are the next two
    Column("summary", Text),  # the verdict, or why the run failed
    Column("protocol", Text),
)

run_files = Table(
    "run_files",
    metadata,
    Column("run", Text, ForeignKey(runs.c.id), primary_key=True),
    Column("part", Text, primary_key=True),  # input, form (as it was filled in), output or result
    Column("name", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

systems = Table(
    "systems",
    metadata,
    Column("name", Text, primary_key=True),
    Column("content", Text, nullable=False),  # JSON, with the keys of a plan
)
