"""A post, as every source hands it over."""

from datetime import UTC, datetime
from hashlib import blake2b
from typing import Annotated

import msgspec

MAX_TEXT = 100_000  # characters; Facebook, the most generous platform, allows 63,206
TOO_LONG = f"the text is longer than {MAX_TEXT:,} characters"
MAX_FIELD = 2_000
EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
LATEST = datetime(2100, 1, 1, tzinfo=UTC)
UNDATED = "undated"  # the source of posts that carry the time of their import, for lack of one


def digest(*parts: str | None) -> str:
    """A short, stable name for a sequence of strings."""
    return blake2b(msgspec.json.encode(parts), digest_size=16).hexdigest()


class Post(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Raises ValueError, naming the cause, unless the post can be judged and stored.

    `fingerprint` tells posts apart where `id` alone may not, as with a file's row numbers.
    An edit is the same post with its new text and a later `edited_at`. A repost is a post of its
    own, with the original's full text, and the original's id in `repost_of`.
    """

    source: str
    id: str
    text: str
    created_at: Annotated[datetime, msgspec.Meta(tz=True)]
    author: str | None = None
    location: str | None = None
    geotag: str | None = None
    url: str | None = None
    repost_of: str | None = None
    edited_at: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    fingerprint: str = ""

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise ValueError("the text is empty")
        if len(self.text) > MAX_TEXT:
            raise ValueError(TOO_LONG)
        if not self.id:
            raise ValueError("the id is empty")
        if not (0 < len(self.source) <= 100 and self.source.isprintable()):
            raise ValueError("the source must be a name of 1 to 100 characters")
        for field in ("id", "author", "location", "geotag", "url", "repost_of", "fingerprint"):
            if (value := getattr(self, field)) is None:
                continue
            if not isinstance(value, str):  # as in a platform's malformed payload
                raise ValueError(f"the {field} is not text")
            if len(value) > MAX_FIELD:
                raise ValueError(f"the {field} is longer than {MAX_FIELD:,} characters")
        for time in (self.created_at, self.edited_at):
            if time and not EARLIEST <= time < LATEST:
                raise ValueError(f"the year {time.year} is not between 2000 and 2099")

    @property
    def key(self) -> str:
        """Equal for two deliveries of one post, and for nothing else."""
        return digest(self.source, self.id, self.fingerprint)


class Deletion(msgspec.Struct, frozen=True, kw_only=True):
    """A platform's word that a post is gone. It may come before the post does."""

    source: str
    id: str

    def __post_init__(self) -> None:
        if len(self.id) > MAX_FIELD:  # no post has such an id, and Kafka might never take it
            raise ValueError(f"the id is longer than {MAX_FIELD:,} characters")

    @property
    def key(self) -> str:
        return digest(self.source, self.id, "")


Event = Post | Deletion
