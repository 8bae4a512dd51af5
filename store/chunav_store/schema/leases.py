"""When each periodic job is next due."""

import sqlalchemy as sa

from chunav_store.schema import UtcTime, metadata

leases = sa.Table(
    "leases",
    metadata,
    sa.Column("job", sa.Text, primary_key=True),
    sa.Column("expires_at", UtcTime, nullable=False),
)
