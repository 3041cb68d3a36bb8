"""Raw records with their guards, rejections and features."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
REFUSAL = "'stored records cannot be changed or deleted'"


def upgrade() -> None:
    op.create_table(
        "records",
        sa.Column("number", NUMBER, primary_key=True, autoincrement=False),
        sa.Column("supplier", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("series", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("patient", sa.Text, nullable=False),
        sa.Column("date", sa.DateTime, nullable=False),
        sa.Column("sex", sa.Text, nullable=False),
        sa.Column("age", sa.Double),
        sa.Column("birth_date", sa.Date),
        sa.Column("format", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("structured", sa.Text),
        sa.Column("fingerprint", sa.LargeBinary, nullable=False),
        sa.Column("received", sa.DateTime, nullable=False),
        sa.Column("seal", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("series", "supplier", "version", name="uq_records_series_supplier_version"),
    )
    op.create_index("ix_records_patient", "records", ["patient"])
    ledger = op.create_table(
        "ledger",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("records", NUMBER, nullable=False),
        sa.Column("seal", sa.LargeBinary, nullable=False),
    )
    op.bulk_insert(ledger, [{"id": 1, "records": 0, "seal": b""}])
    op.create_table(
        "patients",
        sa.Column("patient", sa.Text, primary_key=True),
        sa.Column("supplier", sa.Text, primary_key=True),
        sa.Column("sex", sa.Text, nullable=False),
        sa.Column("birth_year", sa.Integer, nullable=False),
    )
    op.create_table(
        "rejections",
        sa.Column("key", sa.LargeBinary, primary_key=True),
        sa.Column("supplier", sa.Text, nullable=False),
        sa.Column("id", sa.Text),
        sa.Column("date", sa.DateTime),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("received", sa.DateTime, nullable=False),
    )
    op.create_table(
        "extractions",
        sa.Column(
            "record",
            NUMBER,
            sa.ForeignKey("records.number", name="fk_extractions_record"),
            primary_key=True,
            autoincrement=False,
        ),
        sa.Column("extractor", sa.Text, nullable=False),
        sa.Column("features", sa.Text, nullable=False),
        sa.Column("faults", sa.Text),
    )
    op.create_index("ix_extractions_extractor", "extractions", ["extractor"])
    for statement in _sqlite_guards() if op.get_bind().dialect.name == "sqlite" else _postgresql_guards():
        op.execute(statement)


def _sqlite_guards() -> list[str]:
    refuse = f"BEGIN SELECT RAISE(ABORT, {REFUSAL}); END"
    # INSERT OR REPLACE deletes a row without firing its delete trigger.
    replaces = (
        "EXISTS (SELECT 1 FROM records WHERE number = NEW.number) OR EXISTS "
        "(SELECT 1 FROM records WHERE series = NEW.series AND supplier = NEW.supplier AND version = NEW.version)"
    )
    return [
        f"CREATE TRIGGER records_no_update BEFORE UPDATE ON records {refuse}",
        f"CREATE TRIGGER records_no_delete BEFORE DELETE ON records {refuse}",
        f"CREATE TRIGGER records_no_replace BEFORE INSERT ON records WHEN {replaces} {refuse}",
    ]


def _postgresql_guards() -> list[str]:
    return [
        f"CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE {REFUSAL}; END $$",
        *(
            f"CREATE TRIGGER records_no_{action} BEFORE {action} ON records EXECUTE FUNCTION refuse_change()"
            for action in ("update", "delete", "truncate")
        ),
    ]
