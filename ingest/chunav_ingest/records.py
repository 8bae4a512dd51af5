"""The Kafka record: a format version and up to a hundred posts, as JSON."""

from collections.abc import Iterable, Iterator

import msgspec

from chunav_core.post import Post

VERSION = 1
POSTS_PER_RECORD = 100  # ten times the throughput of one post to a record
MAX_RECORD_BYTES = 900_000  # under a broker's default limit of 1 MB; any one post fits


class _Envelope(msgspec.Struct):
    version: int


class _Record(_Envelope):
    posts: list[msgspec.Raw]


def pack(posts: Iterable[Post]) -> Iterator[bytes]:
    held: list[msgspec.Raw] = []
    size = 0
    for post in posts:
        encoded = msgspec.json.encode(post)
        if len(held) == POSTS_PER_RECORD or size + len(encoded) > MAX_RECORD_BYTES:
            yield msgspec.json.encode(_Record(VERSION, held))
            held, size = [], 0
        held.append(msgspec.Raw(encoded))
        size += len(encoded)
    if held:
        yield msgspec.json.encode(_Record(VERSION, held))


def unpack(record: bytes | None) -> tuple[list[Post], list[str]]:
    """The readable posts, and a cause for each thing that could not be read. Never raises."""
    try:
        version = msgspec.json.decode(record or b"", type=_Envelope).version
        if version != VERSION:
            return [], [f"record format {version} is unknown; this worker reads format {VERSION}"]
        encoded_posts = msgspec.json.decode(record or b"", type=_Record).posts
    except (ValueError, RecursionError) as error:
        return [], [f"not a record of posts: {error}"]
    posts, causes = [], []
    for number, encoded in enumerate(encoded_posts, 1):
        try:
            posts.append(msgspec.json.decode(encoded, type=Post))
        except (ValueError, RecursionError) as error:
            causes.append(f"post {number}: {error}")
    return posts, causes
