"""When two posts are by one account."""

import sqlalchemy as sa

from chunav_store.schema.posts import posts

# As for a pseudonym, neither letter case nor an "@" makes another author.
_HANDLE = sa.func.nullif(sa.func.lower(sa.func.ltrim(posts.c.author, "@")), "", type_=sa.Text)
ACCOUNT = posts.c.source + "\n" + _HANDLE
"""Null with no author. One handle on two platforms is two accounts; no source has a line break."""
