"""Posts of X's API v2, in its older spelling (`tweet`) or its newer (`post`)."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from chunav_core.post import Post
from chunav_ingest.formats.tweets import issued_at, status_url, unescape

Json = dict[str, Any]


def posts_of(page: Json, on_bad: Callable[[Any, str], None] | None = None) -> Iterator[Post]:
    """The posts of a page or a stream frame, in its order.

    An item that cannot be a post goes to `on_bad` with the reason, and the rest still come.
    Without `on_bad` it raises ValueError, after the rest.
    """
    data, included = page.get("data") or [], Included(page.get("includes"))
    failure = None
    for item in data if isinstance(data, list) else [data]:
        try:
            post = post_of(item, included)
        except ValueError as error:
            failure = str(error)
            if on_bad:
                on_bad(item, failure)
        else:
            yield post
    if failure and not on_bad:
        raise ValueError(f"not a post of X's: {failure}")


class Included:
    """What a page's posts refer to, by id."""

    def __init__(self, includes: Any) -> None:
        def by_id(kind: str) -> dict[str, Json]:
            items = includes.get(kind) if isinstance(includes, dict) else None
            listed = items if isinstance(items, list) else ()
            return {str(item.get("id")): item for item in listed if isinstance(item, dict)}

        self.users, self.places = by_id("users"), by_id("places")
        self.posts = by_id("tweets") | by_id("posts")


def post_of(item: Json, included: Included) -> Post:
    """Raises ValueError, naming the cause, if the item cannot be a post."""
    try:
        return _post(item, included)
    except KeyError as error:
        raise ValueError(f"it has no {error}") from None
    except (TypeError, AttributeError) as error:
        raise ValueError(f"a field has the wrong type: {error}") from None


def _post(item: Json, included: Included) -> Post:
    # twarc's flattened posts hold inline what a page keeps under `includes`.
    author = item.get("author") or included.users.get(str(item.get("author_id")), {})
    geo = item.get("geo") or {}
    place = included.places.get(geo.get("place_id", ""), geo)
    references = item.get("referenced_tweets") or item.get("referenced_posts") or ()
    repost = next((one for one in references if one.get("type") == "retweeted"), None)
    original = included.posts.get(str(repost["id"]), repost) if repost else {}
    history = item.get("edit_history_tweet_ids") or item.get("edit_history_post_ids")
    own_id = str(item["id"])
    first_id = str(history[0]) if history else own_id
    written = item.get("created_at")
    time = datetime.fromisoformat(written) if written else issued_at(own_id)
    if time is None or time.tzinfo is None:
        raise ValueError("the time is empty, or has no zone")
    edited = first_id != own_id
    return Post(
        source="x",
        id=first_id,
        text=unescape(_text(original) or _text(item)),
        created_at=min(issued_at(first_id) or time, time) if edited else time,
        edited_at=time if edited else None,
        author=_string(author.get("username") or item.get("author_id")),
        location=_string(author.get("location")),
        geotag=_string(place.get("full_name")),
        url=status_url(author.get("username"), own_id),
        repost_of=str(repost["id"]) if repost else None,
    )


def _text(item: Json) -> str:
    long = item.get("note_tweet") or item.get("note_post") or {}
    return long.get("text") or item.get("text") or ""


def _string(value: Any) -> str | None:
    return str(value) if value else None
