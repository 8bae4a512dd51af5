"""Where each live source has got to, and how it is doing."""

import sqlalchemy as sa

from chunav_store.schema import UtcTime, metadata

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("cursor", sa.JSON),
    sa.Column("active", sa.Boolean, nullable=False),  # false once the campaign no longer has it
    sa.Column("last_contact", UtcTime),
    sa.Column("last_post", UtcTime),
    sa.Column("error", sa.Text),
)
