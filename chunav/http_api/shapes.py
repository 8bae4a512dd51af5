"""The answers, as the OpenAPI document describes them."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Any, NamedTuple, get_type_hints

import msgspec
from fastapi import Response
from pydantic import create_model

from chunav_store.questions.copies import SPREAD_MEASURES, Message
from chunav_store.questions.export import post_columns
from chunav_store.questions.listing import ListedPost
from chunav_store.questions.trends import MEASURES, Trend
from chunav_store.review import audits
from chunav_store.topics import Topic

Types = Mapping[str, Any]


class Incident(NamedTuple):
    id: int
    kind: str
    status: str
    title: str
    states: list[str]
    posts: int
    judged: int | None
    expected: float | None
    opened_at: datetime
    resolved_at: datetime | None


class Source(NamedTuple):
    name: str
    last_contact: datetime | None
    last_post: datetime | None
    failing: bool


def answer(rows: Iterable[Mapping[str, Any]]) -> Response:
    """Encoded as `chunav query --format jsonl` encodes it."""
    return Response(msgspec.json.encode({"rows": list(rows)}), media_type="application/json")


def _rows_of(name: str, always: Types, sometimes: Types | None = None) -> Any:
    fields: dict[str, Any] = {key: (kind, None) for key, kind in (sometimes or {}).items()}
    fields |= {key: (kind, ...) for key, kind in always.items()}
    row = create_model(name, **fields)
    return create_model(f"{name}s", rows=(list[row], ...))  # type: ignore[valid-type]


_OF_A_POST = get_type_hints(ListedPost)
RATES = _rows_of(
    "Rate",
    {name: get_type_hints(Trend)[name] for name in MEASURES},
    dict.fromkeys(("state", "target", "severity", "actor", "language", "source"), str | None)
    | {"5min": datetime, "hour": datetime, "day": date}
    | dict.fromkeys(("topic", "mentions", *SPREAD_MEASURES), int | None),
)
POSTS = _rows_of(
    "Post",
    {name: _OF_A_POST[name] for name in post_columns(identities=False)},
    {name: _OF_A_POST[name] for name in post_columns(identities=True, grouped=True)},
)
CORRECTED_RATES = _rows_of(
    "CorrectedRate", get_type_hints(audits.CorrectedRate) | {"audit": int, "posts": str}
)
MESSAGES, TOPICS, INCIDENTS, SOURCES = (
    _rows_of(record.__name__, get_type_hints(record))
    for record in (Message, Topic, Incident, Source)
)
