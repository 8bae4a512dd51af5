"""The key behind a database's pseudonyms."""

import os
from hashlib import blake2b

import sqlalchemy as sa

from chunav_core.errors import ChunavError
from chunav_core.identities import Pseudonyms as Pseudonyms
from chunav_store.database import Database
from chunav_store.schema.posts import secret_keys

KEY_VARIABLE = "CHUNAV_PSEUDONYM_KEY"
_SHORTEST_KEY = 16


def pseudonyms_of(database: Database) -> Pseudonyms:
    """Keyed by the environment's secret or, with none, by the one made with the database."""
    stored = sa.select(secret_keys.c.secret).filter_by(name="pseudonyms")
    secret = os.environ.get(KEY_VARIABLE) or database.rows(stored)[0].secret
    if len(secret) < _SHORTEST_KEY:
        raise ChunavError(f"{KEY_VARIABLE} must have at least {_SHORTEST_KEY} characters")
    return Pseudonyms(blake2b(os.fsencode(secret)).digest())
