"""Signed-in browsers. Each holds a random secret, which is good until it expires or is ended."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from chunav_core.errors import ChunavError
from chunav_core.roles import Visitor
from chunav_store.access.attempts import count_attempt, forget_failures
from chunav_store.access.credentials import (
    digest,
    fold_name,
    invent_secret,
    is_name,
    password_matches,
)
from chunav_store.database import Database
from chunav_store.schema.accounts import sign_ins, users


class WrongPassword(ChunavError):
    def __init__(self) -> None:
        super().__init__("the name or the password is wrong")


def check_password(
    database: Database, name: str, password: str, address: str, now: datetime
) -> str:
    """Returns the hash that it matched. Raises WrongPassword or TooManyAttempts."""
    count_attempt(database, name, address, now)
    query = sa.select(users.c.password_hash).where(users.c.name == name)
    found = database.rows(query) if is_name(name) else []
    if not password_matches(found[0].password_hash if found else None, password):
        raise WrongPassword
    with database.transaction() as connection:
        forget_failures(connection, name, address)
    return str(found[0].password_hash)


def sign_in(
    database: Database, name: str, password: str, address: str, now: datetime, lasts: timedelta
) -> str:
    """The secret for the browser to keep."""
    name, secret = fold_name(name), invent_secret()
    matched = check_password(database, name, password, address, now)
    unchanged = users.update().where(users.c.name == name, users.c.password_hash == matched)
    with database.transaction() as connection:
        if not connection.execute(unchanged.values(signed_in_at=now)).rowcount:
            raise WrongPassword  # they were removed or reset while the password was being checked
        connection.execute(sign_ins.delete().where(sign_ins.c.expires_at <= now))
        new = sign_ins.insert().values(digest=digest(secret), name=name, expires_at=now + lasts)
        connection.execute(new)
    return secret


def signed_in(database: Database, secret: str, now: datetime) -> Visitor | None:
    """Whose it is, with the role that they have now."""
    query = sa.select(users.c.name, users.c.role).join(sign_ins, sign_ins.c.name == users.c.name)
    query = query.where(sign_ins.c.digest == digest(secret), sign_ins.c.expires_at > now)
    return next((Visitor(*row) for row in database.rows(query)), None)


def sign_out(database: Database, secret: str) -> None:
    with database.transaction() as connection:
        connection.execute(sign_ins.delete().where(sign_ins.c.digest == digest(secret)))
