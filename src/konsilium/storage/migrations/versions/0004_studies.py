"""Panel studies."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _link(table: str, column: str, target: str, *, key: bool = False, nullable: bool = False) -> sa.Column[str]:
    reference = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.Text, reference, primary_key=key, nullable=nullable)


def upgrade() -> None:
    op.create_table(
        "studies",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("instructions", sa.Text, nullable=False),
        sa.Column("k", sa.Integer, nullable=False),
        sa.Column("closed", sa.Boolean, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False),
    )
    op.create_table(
        "study_cases",
        sa.Column("id", sa.Text, primary_key=True),
        _link("study_cases", "study", "studies"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("lot", sa.BigInteger, nullable=False),
        sa.Column("excluded", sa.Boolean, nullable=False),
        sa.Column("subgroups", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.UniqueConstraint("study", "name", name="uq_study_cases_study_name"),
    )
    op.create_index("ix_study_cases_order", "study_cases", ["study", "excluded", "id", "lot"])
    op.create_table(
        "study_members",
        sa.Column("id", sa.Text, primary_key=True),
        _link("study_members", "study", "studies"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("duty", sa.Text, nullable=False),
        sa.Column("shuffle", sa.BigInteger, nullable=False),
        _link("study_members", "token", "tokens", nullable=True),
        sa.UniqueConstraint("study", "name", name="uq_study_members_study_name"),
    )
    op.create_table(
        "study_answers",
        _link("study_answers", "member", "study_members", key=True),
        _link("study_answers", "case_id", "study_cases", key=True),
        sa.Column("diagnoses", sa.Text, nullable=False),
        sa.Column("final", sa.Boolean, nullable=False),
        sa.Column("saved", sa.DateTime, nullable=False),
    )
    op.create_table(
        "study_model_answers",
        _link("study_model_answers", "case_id", "study_cases", key=True),
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("diagnoses", sa.Text, nullable=False),
        sa.Column("failed", sa.Boolean, nullable=False),
    )
    op.create_table(
        "study_pairs",
        sa.Column("id", sa.Text, primary_key=True),
        _link("study_pairs", "study", "studies"),
        sa.Column("a", sa.Text, nullable=False),
        sa.Column("b", sa.Text, nullable=False),
        sa.Column("place", sa.Integer),
    )
    op.create_index("ix_study_pairs_queue", "study_pairs", ["study", "place"])
    op.create_table(
        "study_votes",
        _link("study_votes", "pair", "study_pairs", key=True),
        _link("study_votes", "member", "study_members", key=True),
        sa.Column("same", sa.Boolean),
        sa.Column("time", sa.DateTime, nullable=False),
    )
    op.create_index("ix_study_votes_member", "study_votes", ["member"])
    op.create_table(
        "study_dialogues",
        sa.Column("id", sa.Text, primary_key=True),
        _link("study_dialogues", "study", "studies"),
        _link("study_dialogues", "volunteer", "study_members"),
        _link("study_dialogues", "doctor", "study_members", nullable=True),
        sa.Column("model", sa.Text),
        sa.Column("consented", sa.DateTime, nullable=False),
        _link("study_dialogues", "case_id", "study_cases", nullable=True),
    )
    op.create_index("ix_study_dialogues_study", "study_dialogues", ["study"])
    op.create_table(
        "study_messages",
        _link("study_messages", "dialogue", "study_dialogues", key=True),
        sa.Column("place", sa.Integer, primary_key=True),
        sa.Column("speaker", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
