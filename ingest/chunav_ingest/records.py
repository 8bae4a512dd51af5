"""The Kafka record: a format version and up to a hundred posts and deletions, as JSON."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from chunav_core.post import Deletion, Event, Post

VERSION = 1
POSTS_PER_RECORD = 100  # ten times the throughput of one post to a record
MAX_RECORD_BYTES = 900_000  # under a broker's default limit of 1 MB; any one post fits


class _Envelope(msgspec.Struct):
    version: int


class _Record(_Envelope):
    posts: list[msgspec.Raw]


class _Entry(msgspec.Struct):
    """A deletion stands among the posts as {"deleted": {"source": ..., "id": ...}}."""

    deleted: Deletion | None = None


class _Named(msgspec.Struct):
    source: str
    id: str | int
    repost_of: str | int | None = None


class Unpacked(NamedTuple):
    events: list[Event]
    causes: list[str]  # one for each thing that could not be read
    remainder: bytes  # a record of those things alone


def content_id(record: bytes) -> str:
    return blake2b(record, digest_size=8).hexdigest()


def pack(events: Iterable[Event]) -> Iterator[bytes]:
    held: list[msgspec.Raw] = []
    size = 0
    for event in events:
        encoded = msgspec.json.encode(_Entry(event) if isinstance(event, Deletion) else event)
        if len(held) == POSTS_PER_RECORD or size + len(encoded) > MAX_RECORD_BYTES:
            yield msgspec.json.encode(_Record(VERSION, held))
            held, size = [], 0
        held.append(msgspec.Raw(encoded))
        size += len(encoded)
    if held:
        yield msgspec.json.encode(_Record(VERSION, held))


def unpack(record: bytes | None) -> Unpacked:
    """Never raises."""
    record = record or b""
    try:
        version = msgspec.json.decode(record, type=_Envelope).version
        if version != VERSION:
            cause = f"record format {version} is unknown; this worker reads format {VERSION}"
            return Unpacked([], [cause], record)
        encoded_posts = msgspec.json.decode(record, type=_Record).posts
    except (ValueError, RecursionError) as error:
        return Unpacked([], [f"not a record of posts: {error}"], record)
    events: list[Event] = []
    causes, unread = [], []
    for encoded in encoded_posts:
        try:
            deletion = msgspec.json.decode(encoded, type=_Entry).deleted
            events.append(deletion or msgspec.json.decode(encoded, type=Post))
        except (ValueError, RecursionError) as error:
            unread.append(encoded)
            causes.append(f"post {len(unread)}: {error}")
    return Unpacked(events, causes, msgspec.json.encode(_Record(VERSION, unread)))


def keys_named(record: bytes) -> set[str]:
    """Of its posts and their originals, even where a post is otherwise unreadable. Never raises."""
    keys = set()
    with suppress(ValueError, RecursionError):
        for encoded in msgspec.json.decode(record, type=_Record).posts:
            with suppress(ValueError, RecursionError):
                post = msgspec.json.decode(encoded, type=_Named)
                for id in {post.id, post.repost_of} - {None}:
                    keys.add(Deletion(source=post.source, id=str(id)).key)
    return keys
