"""Tokens for the HTTP API."""

from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from chunav_core.errors import ChunavError
from chunav_core.roles import TokenRole, Visitor
from chunav_store.access.credentials import digest, invent_secret, parse_name
from chunav_store.database import Database, insert
from chunav_store.schema.accounts import tokens, users


class Token(NamedTuple):
    name: str
    role: TokenRole
    created_at: datetime
    expires_at: datetime
    owner: str | None  # the user who answers for it


def all_tokens(database: Database) -> list[Token]:
    return sorted(Token(*row) for row in database.rows(sa.select(*tokens.c[Token._fields])))


def add_token(
    database: Database,
    name: str,
    role: TokenRole,
    now: datetime,
    lasts: timedelta,
    owner: str | None = None,
) -> str:
    """The secret, which cannot be read back. Its prefix lets a scanner spot one that leaks.

    With no `owner`, it belongs to the user of the same name, if there is one.
    """
    name, secret = parse_name(name), f"chunav_{invent_secret()}"
    with database.transaction() as connection:
        query = sa.select(*users.c["name", "role"]).filter_by(name=parse_name(owner or name))
        user = connection.execute(query.with_for_update()).first()
        if owner and not user:
            raise ChunavError(f"there is no user named {parse_name(owner)}")
        if user and not Visitor(*user).may(role):
            raise ChunavError(f"{user.name} is a {user.role}, and cannot have a {role}'s token")
        token = Token(name, role, now, now + lasts, user.name if user else None)
        new = insert(connection, tokens).values(digest=digest(secret), **token._asdict())
        if not connection.execute(new.on_conflict_do_nothing().returning(tokens.c.name)).first():
            raise ChunavError(f"there is already a token named {token.name}; remove it first")
    return secret


def remove_token(database: Database, name: str) -> None:
    name = parse_name(name)
    with database.transaction() as connection:
        if not connection.execute(tokens.delete().where(tokens.c.name == name)).rowcount:
            raise ChunavError(f"there is no token named {name}")


def token_holder(database: Database, secret: str, now: datetime) -> Visitor | None:
    query = sa.select(tokens.c.name, tokens.c.role)
    query = query.where(tokens.c.digest == digest(secret), tokens.c.expires_at > now)
    return next((Visitor(*row) for row in database.rows(query)), None)
