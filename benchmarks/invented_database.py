"""An invented election of millions of posts, made in Postgres by SQL and not by the pipeline."""

import random
import sys
from datetime import UTC, datetime
from itertools import accumulate

import sqlalchemy as sa

from chunav_core.campaign import load_campaign
from chunav_core.states import STATES
from chunav_store.database import Database
from chunav_store.schema.posts import actor_rollups, mentions, posts, rollups
from chunav_store.schema.summaries import fresh_actor_rollups, fresh_rollups
from chunav_store.topics import SavedModel, save_model
from chunav_store.writing.rollups import counts_of_a_post
from chunav_store.writing.summaries import summarise

DAYS = 45
TOPICS = 20
BURST = "zubanbandi"  # a word of one early day alone, which is the hardest kind to find
_PHRASES = 20_000  # in each script; a post has three, of seven words each
_SYLLABLES = {
    "Latn": [c + v for c in "bdgjklmnprstv" for v in "aeiou"],
    "Deva": [c + v for c in "कगचजतदपबमरलवस" for v in "ािीुे"],
    "Taml": [c + v for c in "கசடதநபமயரலவளழ" for v in "ாிீைூ"],
}
VOCABULARY = {  # commonest first
    script: ["".join(dice.choices(syllables, k=3 if n < 1_000 else 4)) for n in range(50_000)]
    for script, syllables in _SYLLABLES.items()
    for dice in [random.Random(script)]
}

# Facets are skewed and independent of each other, which gives the counts the most rows.
_POSTS = """
WITH drawn AS MATERIALIZED (
    SELECT n, CAST(:start + CAST(:seconds AS bigint) * n / :size AS bigint) AS time,
        CASE WHEN random() < 0.2 THEN CAST(20000 * random() ^ 4 AS bigint) ELSE 20000 + n END AS m,
        random() AS a, random() AS b, random() AS c, random() AS d, random() AS e, random() AS f,
        random() AS g, random() AS h
    FROM generate_series(1, :size) AS n
), chosen AS (
    SELECT *, a < 0.1 AS hate, abs(hashint8(m)) % 20 AS tongue,
        CASE WHEN f < 0.3 THEN '[]' WHEN f < 0.8 THEN '["' || who || '"]'
            ELSE '["' || who || '", "' || other || '"]' END AS actors
    FROM drawn, LATERAL (SELECT
        (CAST(:actors AS text[]))[1 + floor(g ^ 3 * :half)] AS who,
        (CAST(:actors AS text[]))[1 + :half + floor(h ^ 3 * :half)] AS other) AS named
), worded AS (
    SELECT chosen.*, concat_ws(' ', p.text, q.text, r.text,
        CASE WHEN n * 45 / :size = 3 AND h < 0.3 THEN :burst END) AS text
    FROM chosen, LATERAL (SELECT (tongue / 7) * :phrases AS first) AS script
    JOIN phrases p ON true JOIN phrases q ON true JOIN phrases r ON true
    WHERE p.id = first + m % :phrases AND q.id = first + abs(hashint8(m + 1)) % :phrases
        AND r.id = first + abs(hashint8(-m)) % :phrases
)
INSERT INTO posts (seq, key, source, id, created_at, bucket, stored_at, text, words, author,
    message, actors, language, state, hate, hate_score, identity_hate, identity_score, target,
    target_scores, severity, severity_scores, fake, fake_score, model, topic, awaits_topic)
SELECT n, md5(CAST(n AS text)),
    (ARRAY['x', 'youtube', 'telegram', 'bluesky'])[1 + floor(b ^ 3 * 4)],
    1780000000000000000 + n, to_timestamp(time), time - time % 300, to_timestamp(time),
    text, ' ' || text || ' ', 'account' || floor(random() ^ 2 * :size / 5),
    lpad(to_hex(m), 16, '0'), CAST(actors AS json),
    CASE WHEN tongue < 4 THEN 'en' WHEN tongue < 6 THEN 'hi-Latn' WHEN tongue < 7 THEN 'ta-Latn'
        WHEN tongue < 14 THEN 'hi' ELSE 'ta' END,
    CASE WHEN c < 0.6 THEN (CAST(:states AS text[]))[1 + floor((c / 0.6) ^ 3 * 36)] END,
    hate, 1 - a ^ 0.3, a < 0.02, (1 - a ^ 0.3) / 2,
    CASE WHEN hate THEN
        (ARRAY['individual', 'organization', 'community', 'other'])[1 + floor(d ^ 2 * 4)] END,
    '{"individual": 0.4012,"organization": 0.3012,"community": 0.2012,"other": 0.0964}',
    CASE WHEN hate THEN (ARRAY['low', 'medium', 'high'])[1 + floor(random() ^ 3 * 3)] END,
    '{"low": 0.6012,"medium": 0.3012,"high": 0.0976}',
    random() < 0.03, 0.1, 'invented', 1 + floor(e ^ 2 * :topics), false
FROM worded
"""


def fill(database: Database, size: int) -> None:
    """Fill an empty database with `size` posts of the last `DAYS` days."""
    actors = list(load_campaign(None).actors.enabled())
    values = {
        "size": size,
        "seconds": DAYS * 86_400,
        "start": int(datetime.now(UTC).timestamp()) - DAYS * 86_400,
        "actors": actors,
        "half": len(actors) // 2,
        "states": list(STATES),
        "phrases": _PHRASES,
        "topics": TOPICS,
        "burst": BURST,
    }
    with database.transaction() as connection:

        def run(sql: str, **values: object) -> sa.Result:
            print(" ".join(sql.split())[:70], file=sys.stderr)
            return connection.execute(sa.text(sql), values)

        run("SET LOCAL maintenance_work_mem = '1GB'")
        indexes = run(
            "SELECT indexname, indexdef FROM pg_indexes"
            " WHERE tablename IN ('posts', 'mentions') AND indexname LIKE '%ix\\_%'"
        ).all()
        run(f"DROP INDEX {', '.join(name for name, _ in indexes)}")
        run("CREATE TEMP TABLE phrases (id bigint PRIMARY KEY, text text) ON COMMIT DROP")
        run(
            "INSERT INTO phrases SELECT n - 1, text"
            " FROM unnest(CAST(:texts AS text[])) WITH ORDINALITY AS listed (text, n)",
            texts=_phrases(),
        )
        run("ANALYZE phrases")
        run("SELECT setseed(0)")
        run("SET LOCAL enable_mergejoin = off")  # so that posts lie in order of time
        run(_POSTS, **values)
        run("SELECT setval('posts_seq_seq', :size)", size=size)
        run("INSERT INTO mentions SELECT json_array_elements_text(actors), seq FROM posts")
        for _, definition in indexes:
            print(definition[:70], file=sys.stderr)
            connection.exec_driver_sql(definition)
        run("ANALYZE posts, mentions")
        _count(connection, fresh_rollups, rollups, posts)
        named = posts.join(mentions, mentions.c.seq == posts.c.seq)
        _count(connection, fresh_actor_rollups, actor_rollups, named)
        run("ANALYZE fresh_rollups, fresh_actor_rollups")
    summarise(database)
    words = {n: VOCABULARY["Latn"][20 * n : 20 * n + 20] for n in range(1, TOPICS + 1)}
    save_model(database, SavedModel(1, size, b""), words)
    with database.transaction() as connection:
        connection.connection.driver_connection.autocommit = True
        connection.exec_driver_sql("VACUUM ANALYZE")
    database.close()


def _phrases() -> list[str]:
    """Words are as common as Zipf's law says."""
    dice = random.Random(0)
    weights = list(accumulate(1 / (rank + 2) for rank in range(50_000)))
    return [
        " ".join(dice.choices(words, cum_weights=weights, k=7))
        for words in VOCABULARY.values()
        for _ in range(_PHRASES)
    ]


def _count(
    connection: sa.Connection, fresh: sa.Table, table: sa.Table, rows: sa.FromClause
) -> None:
    print(f"counting {table.name}", file=sys.stderr)
    keys = [
        sa.func.coalesce(posts.c.get(key.name, mentions.c.actor), key.type.python_type())
        for key in table.primary_key
    ]
    sums = sa.select(*keys, *map(sa.func.sum, counts_of_a_post().values())).select_from(rows)
    connection.execute(table.insert().from_select(table.c, sums.group_by(*keys).order_by(*keys)))
    connection.execute(fresh.insert().from_select(fresh.c, table.select()))
