"""Who may use the server."""

from sqlalchemy import Column, DateTime, LargeBinary, Table, Text

from konsilium.storage.metadata import metadata

tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),  # SHA-256 of the secret
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("scope", Text),
    Column("created", DateTime, nullable=False),  # UTC, as are the next two
    Column("expires", DateTime),
    Column("revoked", DateTime),
)
