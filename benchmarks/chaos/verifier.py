"""The judge of a chaos run. It reads with plain SQL, and imports nothing of the product's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import psycopg
from psycopg import Connection

_MAY_DIFFER = {"seq", "stored_at", "topic", "awaits_topic"}
_COUNTS = {
    "posts": "true",
    "judged": "hate IS NOT NULL",
    "flagged": "hate",
    "identity": "identity_hate",
    "fake": "fake",
    **{level: f"severity = '{level}'" for level in ("low", "medium", "high")},
}
_RECOUNTED = f"""
    SELECT floor(extract(epoch FROM created_at) / 300)::bigint * 300 AS bucket, source, language,
        coalesce(state, '') AS state, coalesce(topic, 0) AS topic, coalesce(target, '') AS target,
        actors, {", ".join(f"(({test}) IS TRUE)::int AS {name}" for name, test in _COUNTS.items())}
    FROM posts
"""
_SUMMARY_SECONDS = {"daily_": 86_400, "half_hourly_": 1_800}  # from midnight in India


class Evidence(NamedTuple):
    url: str
    undisturbed_url: str
    posts: Sequence[Any]  # the input
    surges: Sequence[str]  # their states
    alerts: Sequence[tuple[int, Any]]  # the channel's answer, and the message
    poisons: Sequence[bytes]
    dead_letters: Sequence[bytes]
    in_flight: Sequence[int]  # posts, at each fault


class Check(NamedTuple):
    name: str
    expected: int
    missing: int
    extra: int  # a row that has changed is both

    @property
    def passed(self) -> bool:
        return not (self.missing or self.extra)


def verify(evidence: Evidence) -> list[Check]:
    with psycopg.connect(evidence.url) as ours, psycopg.connect(evidence.undisturbed_url) as calm:
        return [
            _against_input(ours, evidence.posts),
            *_against_undisturbed(ours, calm),
            *_against_own_posts(ours),
            *_surges(ours, evidence),
            _compare("Poison records in dead letters", evidence.poisons, _buried(evidence)),
            Check("Faults amid posts", len(evidence.in_flight), evidence.in_flight.count(0), 0),
        ]


def _compare(name: str, expected: Iterable[Any], found: Iterable[Any]) -> Check:
    wanted, had = Counter(expected), Counter(found)
    return Check(name, wanted.total(), (wanted - had).total(), (had - wanted).total())


def _against_input(ours: Connection, posts: Sequence[Any]) -> Check:
    """Each post is stored as it was written, or has left its time among the filtered."""
    stored = ours.execute("SELECT id, created_at, text, author, location FROM posts").fetchall()
    ids = {id for id, *_ in stored}
    expected = (
        (p.id, p.created_at, p.text, p.author, p.location) if p.id in ids else (p.created_at,)
        for p in posts
    )
    filtered = ours.execute("SELECT created_at FROM dropped")
    return _compare("Posts, against the input", expected, [*stored, *filtered])


def _against_undisturbed(ours: Connection, calm: Connection) -> Iterator[Check]:
    columns = ", ".join(name for name in _columns(ours, "posts") if name not in _MAY_DIFFER)
    queries = {
        "Posts and verdicts": f"SELECT md5(row({columns})::text) FROM posts",
        "Filtered posts": "SELECT * FROM dropped",
        "Mentions": "SELECT key, actor FROM mentions LEFT JOIN posts USING (seq)",
        "Counts of filtered posts": "SELECT * FROM dropped_rollups",
    }
    for table in ("rollups", "actor_rollups"):
        queries[f"`{table}`"] = _sums(table, [k for k in _keys(ours, table) if k != "topic"])
    for name, query in queries.items():
        yield _compare(f"{name}, against undisturbed", calm.execute(query), ours.execute(query))


def _against_own_posts(ours: Connection) -> Iterator[Check]:
    """The counts by topic too. A summary is behind the rollups by the fresh changes."""
    recounts = {
        "rollups": f"({_RECOUNTED}) p",
        "actor_rollups": f"({_RECOUNTED}) p, json_array_elements_text(actors) actor",
    }
    for table, posts in recounts.items():
        keys = _keys(ours, table)
        recounted, kept = ours.execute(_sums(posts, keys)), ours.execute(_sums(table, keys))
        yield _compare(f"`{table}`, against a recount", recounted, kept)
    expected, found = [], []
    for (table,) in ours.execute("SELECT tablename FROM pg_tables").fetchall():
        for seconds in (n for start, n in _SUMMARY_SECONDS.items() if table.startswith(start)):
            keys = _keys(ours, table)
            finest = "actor_rollups" if "actor" in keys else "rollups"
            columns = ", ".join([*keys, *_COUNTS])
            both = f"(SELECT {columns} FROM {table} UNION ALL SELECT {columns} FROM fresh_{finest})"
            keys = [f"'{table}'::text", f"(bucket + 19800) / {seconds}", *keys[1:]]
            expected += ours.execute(_sums(finest, keys))
            found += ours.execute(_sums(f"{both} summary", keys))
    yield _compare("Summaries, against the rollups", expected, found)


def _surges(ours: Connection, evidence: Evidence) -> Iterator[Check]:
    """An incident is about the states whose own rate rose or, failing those, its posts' states."""
    raised, surges = [], evidence.surges
    for id, alarms in ours.execute("SELECT id, alarms FROM incidents WHERE kind = 'spike'"):
        leading = [alarm for alarm in alarms if alarm["key"].startswith("state:")] or alarms
        states = {state for alarm in leading for state in alarm["states"]}
        raised += [(state, id) for state in states.intersection(surges)]
    yield _compare("Surges, against incidents", surges, (state for state, _ in raised))
    taken = [alert["incident"] for status, alert in evidence.alerts if status == 200]
    told = {(state, incident["id"]) for incident in taken for state in incident["states"]}
    yield _compare("Alerts delivered", surges, {state for state, _ in told.intersection(raised)})


def _buried(evidence: Evidence) -> set[bytes]:
    """A worker that repeats a batch writes its letters again. Any other letter is extra."""
    marks = evidence.poisons
    return {next((m for m in marks if m in letter), letter) for letter in evidence.dead_letters}


def _sums(source: str, keys: Sequence[str]) -> str:
    listed, sums = ", ".join(keys), [f"sum({count})" for count in _COUNTS]
    some = " OR ".join(f"{total} != 0" for total in sums)
    return f"SELECT {listed}, {', '.join(sums)} FROM {source} GROUP BY {listed} HAVING {some}"


def _keys(connection: Connection, table: str) -> list[str]:
    """`bucket` first."""
    return [name for name in _columns(connection, table) if name not in _COUNTS]


def _columns(connection: Connection, table: str) -> list[str]:
    return [c.name for c in connection.execute(f"SELECT * FROM {table} LIMIT 0").description or ()]
