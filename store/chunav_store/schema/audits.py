"""Audit samples, with their strata as they stood at the draw."""

import sqlalchemy as sa

from chunav_store.schema import UtcTime, metadata

audits = sa.Table(
    "audits",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("drawn_at", UtcTime, nullable=False),
    sa.Column("drawn_by", sa.Text, nullable=False),
    sa.Column("selection", sa.JSON, nullable=False),
    sa.Column("strata", sa.JSON, nullable=False),
    sa.Column("erased", sa.BigInteger, nullable=False),  # selected, but with no text left to read
    sa.Column("erased_flagged", sa.BigInteger, nullable=False),
    sqlite_autoincrement=True,
)

audit_posts = sa.Table(
    "audit_posts",
    metadata,
    sa.Column("audit", sa.ForeignKey(audits.c.id), primary_key=True),
    sa.Column("turn", sa.Integer, primary_key=True),
    sa.Column("seq", sa.BigInteger, nullable=False),
    sa.Column("stratum", sa.Integer, nullable=False),  # its place in `audits.strata`
)
