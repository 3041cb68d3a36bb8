"""The fingerprint of the cases that a registered model was fitted on."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("models", sa.Column("training", sa.LargeBinary))
