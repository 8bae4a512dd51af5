"""Who may see the dashboard and the HTTP API. No secret is kept, only its hash."""

import sqlalchemy as sa

from chunav_store.schema import UtcTime, metadata

users = sa.Table(
    "users",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("role", sa.Text, nullable=False),
    sa.Column("password_hash", sa.Text, nullable=False),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("signed_in_at", UtcTime),
)

sign_ins = sa.Table(
    "sign_ins",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),  # of the browser's cookie
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("expires_at", UtcTime, nullable=False),
)

failed_sign_ins = sa.Table(
    "failed_sign_ins",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name_digest", sa.Text, nullable=False),  # people type passwords there by mistake
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("at", UtcTime, nullable=False),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("role", sa.Text, nullable=False),
    sa.Column("owner", sa.Text),  # whose account it ends with
    sa.Column("digest", sa.Text, nullable=False, unique=True),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("expires_at", UtcTime, nullable=False),
)
