"""Other names by which a deletion may come."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "aliases",
        sa.Column("alias", sa.String(32), primary_key=True),
        sa.Column("key", sa.String(32), nullable=False),
        sqlite_with_rowid=False,
    )
