"""Raw records, and apart from them what was extracted (5.2.4, 5.3.5)."""

from sqlalchemy import (
    Column,
    Date,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from konsilium.storage.metadata import Number, metadata

# Triggers refuse every change to this table.
records = Table(
    "records",
    metadata,
    Column("number", Number, primary_key=True, autoincrement=False),  # 1, 2, 3, … in order of arrival
    Column("supplier", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("series", Text, nullable=False),  # shared by all versions of one record
    Column("revision", Integer, nullable=False),  # the supplier's own version number, or 0
    Column("version", Integer, nullable=False),  # 1, 2, 3, … within the series
    Column("patient", Text, nullable=False),
    Column("date", DateTime, nullable=False),  # local time, as written
    Column("sex", Text, nullable=False),
    Column("age", Double),
    Column("birth_date", Date),
    Column("format", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),  # as received
    Column("text", Text, nullable=False),  # what the spans of features index
    Column("structured", Text),  # JSON: columns, coded entries, and the faults seen in reading them
    Column("fingerprint", LargeBinary, nullable=False),
    Column("received", DateTime, nullable=False),  # UTC
    Column("seal", LargeBinary, nullable=False),  # SHA-256 of the seal before and all the columns above
    UniqueConstraint("series", "supplier", "version"),
    Index(None, "patient"),
)

# One row: how many records there are and the last seal. Without it, removing the newest records would leave no trace.
ledger = Table(
    "ledger",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("records", Number, nullable=False),
    Column("seal", LargeBinary, nullable=False),
)

# Who each supplier last said that a patient is, so that two suppliers' «patient 17» do not become one person.
patients = Table(
    "patients",
    metadata,
    Column("patient", Text, primary_key=True),
    Column("supplier", Text, primary_key=True),
    Column("sex", Text, nullable=False),
    Column("birth_year", Integer, nullable=False),
)

# Why records were turned away. Nothing of their content is kept.
rejections = Table(
    "rejections",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("supplier", Text, nullable=False),
    Column("id", Text),
    Column("date", DateTime),
    Column("kind", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("received", DateTime, nullable=False),
)

# A record's features are one row, so that they are written whole or not at all.
extractions = Table(
    "extractions",
    metadata,
    Column("record", Number, ForeignKey("records.number"), primary_key=True, autoincrement=False),
    Column("extractor", Text, nullable=False, index=True),
    Column("features", Text, nullable=False),  # JSON
    Column("faults", Text),  # JSON: what format and logic control found
)
