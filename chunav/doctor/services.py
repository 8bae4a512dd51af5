"""The database and the broker."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress

from chunav.doctor.checks import Finding, Status
from chunav_core.errors import ChunavError
from chunav_ingest.broker_settings import PREFIX, BrokerSettings
from chunav_ingest.dead_letters import waiting_letters
from chunav_ingest.kafka_clients import backlog
from chunav_ingest.offsets import committed, last_committed_posts
from chunav_store.alerts.health import active_sources
from chunav_store.checkup import Condition, Untouched, unknown_keys
from chunav_store.pseudonyms import pseudonyms_of

_MB = 10**6
_FULL, _LOW = 100 * _MB, 1_000 * _MB  # free
_SCHEMAS = {
    "current": Finding("database", "ok", "is up to date"),
    "none": Finding(
        "database", "warning", "has no tables yet", "check --db, or run `chunav migrate`"
    ),
    "older": Finding(
        "database", "warning", "is of an older release", "back it up, then run `chunav migrate`"
    ),
    "newer": Finding(
        "database", "broken", "is of a newer release", "upgrade Chunav Watch, or restore a backup"
    ),
}
_READ_ONLY = Finding(
    "database",
    "broken",
    "cannot be written to",
    "let this user write to SQLite's file and folder, or to the tables on Postgres's primary",
)


def check_database(url: str) -> Iterator[Finding]:
    with closing(Untouched(url)) as database:
        condition = database.condition()
        verdict = _SCHEMAS[condition.schema] if condition.is_writable else _READ_ONLY
        yield verdict._replace(detail=f"{database.name} {verdict.detail}")
        yield _disk(condition)
        if condition.schema != "current":
            return
        try:
            pseudonyms_of(database)
        except ChunavError as error:
            yield Finding("pseudonyms", "broken", str(error), "set a longer secret, or none")
        for source in active_sources(database):
            if source.error:
                detail = f"{source.name} last reported: {source.error}"
                yield Finding("collection", "warning", detail, "see the log of watch or ingest")


def _disk(condition: Condition) -> Finding:
    taken = f"the database takes {condition.size / _MB:,.0f} MB"
    if condition.free is None:
        return Finding("disk", "not checked", f"{taken}; Postgres does not tell what is free")
    detail = f"{taken}, and {condition.free / _MB:,.0f} MB are free"
    if condition.free >= _LOW:
        return Finding("disk", "ok", detail)
    status: Status = "broken" if condition.free < _FULL else "warning"
    return Finding("disk", status, detail, "free some space, or move the database")


def check_broker(servers: str | None, database_url: str) -> Iterator[Finding]:
    if not (servers or any(name.startswith(PREFIX) and os.environ[name] for name in os.environ)):
        yield Finding("broker", "not in use", f"neither --broker nor any {PREFIX}* is set")
        return
    settings = BrokerSettings.from_environment(servers)
    places = committed(settings)
    if places is None:
        detail = f"{settings.servers} answers, but has no topic {settings.topic} yet"
        yield Finding("broker", "warning", detail, f"check {PREFIX}TOPIC, or start a worker")
    elif not places:
        detail = f"{settings.servers} answers, but no worker has read {settings.topic}"
        yield Finding("broker", "warning", detail, "start `chunav worker`")
    else:
        detail = (
            f"{settings.servers} answers; {backlog(settings):,} records wait in {settings.topic}"
        )
        yield Finding("broker", "ok", detail)
        keys = {post.key for post in last_committed_posts(settings, places)}
        lacking = _lacking(database_url, keys)
        if lacking and lacking > len(waiting_letters(settings)):
            yield Finding(
                "offsets",
                "broken",
                f"the database lacks {lacking:,} of the last posts that the workers read",
                "check --db; after a restore, stop the workers and run `chunav rewind`",
            )


def _lacking(url: str, keys: set[str]) -> int:
    # The database has its own check to say what ails it.
    with suppress(ChunavError), closing(Untouched(url)) as database:
        has_tables = database.condition().schema != "none"
        return len(unknown_keys(database, keys) if has_tables else keys)
    return 0
