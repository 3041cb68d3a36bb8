"""Sign-in to the pages, stored runs and registered systems."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "passes",
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("token", sa.Text, sa.ForeignKey("tokens.id", name="fk_passes_token"), nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("expires", sa.DateTime),
        sa.Column("used", sa.DateTime),
    )
    op.create_index("ix_passes_token", "passes", ["token"])
    op.create_table(
        "runs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("settings", sa.Text, nullable=False),
        sa.Column("summary", sa.Text),
        sa.Column("protocol", sa.Text),
    )
    op.create_table(
        "run_files",
        sa.Column("run", sa.Text, sa.ForeignKey("runs.id", name="fk_run_files_run"), primary_key=True),
        sa.Column("part", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "systems", sa.Column("name", sa.Text, primary_key=True), sa.Column("content", sa.Text, nullable=False)
    )
