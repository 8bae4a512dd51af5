"""The people who may sign in."""

from datetime import UTC, datetime
from typing import NamedTuple

import sqlalchemy as sa

from chunav_core.errors import ChunavError
from chunav_core.roles import Role
from chunav_store.access.attempts import forget_failures
from chunav_store.access.credentials import hash_password, parse_name
from chunav_store.database import Database, insert
from chunav_store.schema.accounts import sign_ins, tokens, users

_owner = sa.func.coalesce(tokens.c.owner, tokens.c.name)  # a token may be older than its user


class User(NamedTuple):
    name: str
    role: Role
    created_at: datetime
    signed_in_at: datetime | None


def all_users(database: Database) -> list[User]:
    return sorted(User(*row) for row in database.rows(sa.select(*users.c[User._fields])))


def add_user(database: Database, name: str, role: Role, password: str) -> None:
    name = parse_name(name)
    values = {"role": role, "password_hash": hash_password(password)}
    with database.transaction() as connection:
        new = insert(connection, users).values(name=name, created_at=datetime.now(UTC), **values)
        if not connection.execute(new.on_conflict_do_nothing().returning(users.c.name)).first():
            raise ChunavError(f"there is already a user named {name}")


def set_role(database: Database, name: str, role: Role) -> None:
    """A new viewer's tokens become a viewer's too."""
    with database.transaction() as connection:
        name = _change(connection, name, users.update().values(role=role))
        if role == "viewer":
            connection.execute(tokens.update().where(_owner == name).values(role=role))


def set_password(database: Database, name: str, password: str) -> None:
    """Also signs them out everywhere, and forgets their failed attempts."""
    change = users.update().values(password_hash=hash_password(password))
    with database.transaction() as connection:
        name = _change(connection, name, change)
        _end_sign_ins(connection, name)
        forget_failures(connection, name)


def remove_user(database: Database, name: str) -> None:
    """Also signs them out everywhere and revokes their tokens. Their reviews keep their name."""
    with database.transaction() as connection:
        name = _change(connection, name, users.delete())
        _end_sign_ins(connection, name)
        connection.execute(tokens.delete().where(_owner == name))


def sign_out_everywhere(database: Database, name: str) -> None:
    with database.transaction() as connection:
        _end_sign_ins(connection, _existing(connection, name))


def unlock(database: Database, name: str) -> None:
    with database.transaction() as connection:
        forget_failures(connection, _existing(connection, name))


def _existing(connection: sa.Connection, typed: str) -> str:
    name = parse_name(typed)
    if not connection.execute(sa.select(users.c.name).where(users.c.name == name)).first():
        raise ChunavError(f"there is no user named {name}")
    return name


def _change(connection: sa.Connection, typed: str, change: sa.Update | sa.Delete) -> str:
    name = _existing(connection, typed)
    connection.execute(change.where(users.c.name == name))
    return name


def _end_sign_ins(connection: sa.Connection, name: str) -> None:
    connection.execute(sign_ins.delete().where(sign_ins.c.name == name))
