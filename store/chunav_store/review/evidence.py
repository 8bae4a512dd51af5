"""Filing evidence: copies of posts that outlive deletion and purge, and bundles of them."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import IO, Any, NamedTuple

import sqlalchemy as sa

from chunav_core.bundle import write_bundle
from chunav_core.errors import ChunavError
from chunav_store.alerts.incident_posts import in_incident
from chunav_store.alerts.incidents import get_incident, signer
from chunav_store.database import Database, among, insert
from chunav_store.review.exhibits import Exhibit, Snapshot, about_bundle, bundle_files
from chunav_store.review.reviews import trail
from chunav_store.schema.evidence import bundles, holds, snapshots
from chunav_store.schema.posts import posts

MOST_POSTS = 10_000


class Bundle(NamedTuple):
    id: int
    created_at: datetime
    created_by: str
    incident: int | None
    posts: int
    fingerprint: str
    released_at: datetime | None
    released_by: str | None
    left_out: int = 0  # erased before anyone filed them, or past `MOST_POSTS`


def build_bundle(
    database: Database,
    stream: IO[bytes],
    *,
    by: str,
    seqs: Collection[int] = (),
    incident: int | None = None,
) -> Bundle:
    """Hold these posts, and an incident's, as evidence, and write their bundle to `stream`.

    It files a record, so call it when someone asks and not whenever a page is drawn. A chosen post
    that cannot be had is an error. An incident gives its `MOST_POSTS` highest scores.
    """
    by, now = signer(by), datetime.now(UTC)
    if len(seqs) > MOST_POSTS:
        raise ChunavError(f"a bundle may have up to {MOST_POSTS:,} posts")
    case = None if incident is None else get_incident(database, incident)
    wanted = list(dict.fromkeys(seq for seq in seqs if 0 < seq < 2**63))
    if case:
        query = sa.select(posts.c.seq).where(in_incident(case))
        found = database.rows(query.order_by(posts.c.hate_score.desc(), posts.c.seq))
        wanted = list(dict.fromkeys([*wanted, *(seq for (seq,) in found)]))
    with database.writing() as connection:
        kept = _obtainable(connection, wanted)[:MOST_POSTS]
        if lacking := set(seqs).difference(kept):
            raise ChunavError(
                f"post {min(lacking)} is not stored, or was erased before it was filed"
            )
        if not kept:
            raise ChunavError("there is no post with its text to put in the bundle")
        filing = bundles.insert().values(
            created_at=now, created_by=by, incident=incident, posts=len(kept)
        )
        id = connection.scalars(filing.returning(bundles.c.id)).one()
        exhibits = _hold(connection, id, kept, now)
    left_out = len(wanted) - len(kept)
    about = about_bundle(id, now, by, case, len(kept), left_out)
    fingerprint = write_bundle(stream, about, bundle_files(about, exhibits, trail(database, kept)))
    sealing = bundles.update().filter_by(id=id).values(fingerprint=fingerprint)
    return Bundle(*database.rows(sealing.returning(bundles))[0])._replace(left_out=left_out)


def list_bundles(database: Database) -> list[Bundle]:
    """Newest first. One that could not be written has no fingerprint, and holds its posts."""
    return [Bundle(*row) for row in database.rows(bundles.select().order_by(bundles.c.id.desc()))]


def held_by(database: Database, bundle: int) -> list[int]:
    """The `seq` of each post. Raises ChunavError unless the bundle holds some."""
    query = sa.select(holds.c.seq).filter_by(bundle=bundle).order_by(holds.c.seq)
    if 0 < bundle < 2**31 and (rows := database.rows(query)):
        return [seq for (seq,) in rows]
    raise ChunavError(f"no bundle {bundle} holds posts; `chunav evidence list` shows those that do")


def posts_named(database: Database, names: Collection[str]) -> list[int]:
    """The `seq` of the post that has each of these platform ids or links."""
    found: dict[str, set[int]] = {name: set() for name in names}
    filed = (snapshots.c.post[field].as_string() for field in ("id", "url"))
    with database.transaction() as connection:
        for seq, id, url in ((posts.c.seq, posts.c.id, posts.c.url), (snapshots.c.seq, *filed)):
            named = among(connection, id, names) | among(connection, url, names)
            for number, *known_as in connection.execute(
                sa.select(seq, id, url).where(named, id != "")
            ):
                for name in found.keys() & known_as:
                    found[name].add(number)
    for name, seqs in found.items():
        if len(seqs) != 1:
            numbers = ", ".join(map(str, sorted(seqs)[:10]))
            cause = f"fits posts {numbers}; choose by --post" if seqs else "fits no stored post"
            raise ChunavError(f"the id or link {name!r} {cause}")
    return [min(seqs) for seqs in found.values()]


def release(database: Database, bundle: int, by: str) -> None:
    """End a bundle's hold, and erase the copies that no other bundle holds."""
    held_by(database, bundle)
    ending = {"released_at": datetime.now(UTC), "released_by": signer(by)}
    with database.writing() as connection:
        connection.execute(bundles.update().filter_by(id=bundle).values(ending))
        connection.execute(holds.delete().filter_by(bundle=bundle))
        unheld = ~sa.exists().where(holds.c.seq == snapshots.c.seq)
        connection.execute(snapshots.delete().where(unheld))


def _obtainable(connection: sa.Connection, seqs: list[int]) -> list[int]:
    stored = sa.select(posts.c.seq).where(among(connection, posts.c.seq, seqs))
    filed = sa.select(snapshots.c.seq).where(among(connection, snapshots.c.seq, seqs))
    here = set(connection.scalars(sa.union(stored.where(posts.c.deleted_at.is_(None)), filed)))
    return [seq for seq in seqs if seq in here]


def _hold(connection: sa.Connection, bundle: int, seqs: list[int], now: datetime) -> list[Exhibit]:
    connection.execute(holds.insert(), [{"bundle": bundle, "seq": seq} for seq in seqs])
    stored = connection.execute(posts.select().where(among(connection, posts.c.seq, seqs))).all()
    copies: list[dict[str, Any]] = [
        {"seq": post.seq, "stored_at": post.stored_at, "post": Snapshot.of(post, now)}
        for post in stored
        if not post.deleted_at
    ]
    if copies:
        connection.execute(insert(connection, snapshots).on_conflict_do_nothing(), copies)
    deleted = {post.seq: post.deleted_at for post in stored}
    query = snapshots.select().where(among(connection, snapshots.c.seq, seqs))
    rows = connection.execute(query.order_by(*snapshots.primary_key))
    return [Exhibit(row.seq, Snapshot.read(row.post), deleted.get(row.seq)) for row in rows]
