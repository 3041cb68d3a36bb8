"""Tokens, trained models, results of trials and recommendations."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "tokens",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("scope", sa.Text),
        sa.Column("created", sa.DateTime, nullable=False),
        sa.Column("expires", sa.DateTime),
        sa.Column("revoked", sa.DateTime),
        sa.UniqueConstraint("digest", name="uq_tokens_digest"),
    )
    op.create_table(
        "models", sa.Column("name", sa.Text, primary_key=True), sa.Column("content", sa.Text, nullable=False)
    )
    op.create_table(
        "trial_results",
        sa.Column("fingerprint", sa.Text, primary_key=True),
        sa.Column("trial", sa.Text, primary_key=True),
        sa.Column("algorithm", sa.Text, nullable=False),
        sa.Column("threshold", sa.Double, nullable=False),
        sa.Column("stage", sa.Text, nullable=False),
        sa.Column("ppv", sa.Text, nullable=False),
        sa.Column("npv", sa.Text, nullable=False),
        sa.Column("prevalence", sa.Double),
        sa.Column("cases", sa.Integer, nullable=False),
        sa.Column("passed", sa.Boolean),
        sa.Column("recorded", sa.DateTime, nullable=False),
    )
    op.create_table(
        "recommendations",
        sa.Column("patient", sa.Text, primary_key=True),
        sa.Column(
            "record",
            sa.BigInteger().with_variant(sa.Integer(), "sqlite"),
            sa.ForeignKey("records.number", name="fk_recommendations_record"),
            nullable=False,
        ),
        sa.Column("extracted", sa.Integer, nullable=False),
        sa.Column("extractor", sa.Text, nullable=False),
        sa.Column("algorithms", sa.Text, nullable=False),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("valid_until", sa.Date, nullable=False),
        sa.Column("content", sa.Text, nullable=False),
    )
