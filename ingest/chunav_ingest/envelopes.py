"""The posts inside a JSON object that only wraps them: a page, a chat, a video."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from chunav_ingest.rows import BadRow, Names, Record, column_key

LISTS = frozenset(
    {
        "data",
        "messages",
        "comments",
        "items",
        "posts",
        "tweets",
        "statuses",
        "results",
        "records",
        "entries",
    }
)
HOLDERS = {"chats": "list", "left_chats": "list"}  # Telegram keeps its lists one step down
_ENVELOPES_OWN = {"message", "description"}  # as in {"message": "ok", "data": [...]}
_MAX_DEPTH = 5


class Envelopes:
    """An object that has the first required column itself is a post, whatever lists it holds."""

    def __init__(self, required: Sequence[Names]) -> None:
        self._keys = set(map(column_key, required[0] if required else ()))

    def lists(self, value: dict[str, Any]) -> list[list[Any]]:
        """The lists of posts, or of further envelopes, in `value`. A post has none."""
        if LISTS.isdisjoint(value) and HOLDERS.keys().isdisjoint(value):
            return []
        found = [inner for name, inner in value.items() if name in LISTS]
        found += [value[a].get(b) for a, b in HOLDERS.items() if isinstance(value.get(a), dict)]
        own = {column_key(name) for name, cell in value.items() if isinstance(cell, str)}
        if "id" not in own or "webpageurl" in own:
            own -= _ENVELOPES_OWN
        return [] if own & self._keys else [one for one in found if isinstance(one, list)]

    def open(
        self, line: int, value: Any, parent: dict[str, Any] | None = None, depth: int = 0
    ) -> Iterator[Record | BadRow]:
        if isinstance(value, list) and parent and isinstance(parent.get("columns"), list):
            value = dict(zip(map(str, parent["columns"]), value, strict=False))  # pandas' "split"
        if not isinstance(value, dict):
            yield BadRow(line, "not a JSON object", str(value))
        elif depth < _MAX_DEPTH and (lists := self.lists(value)):
            for item in chain.from_iterable(lists):
                yield from self.open(line, item, value, depth + 1)
        elif value and all(key.isdigit() and isinstance(value[key], dict) for key in value):
            yield from (Record(line, item) for item in value.values())  # keyed by row or by id
        elif labels := self._row_labels(value):
            columns = {name: cells for name, cells in value.items() if isinstance(cells, dict)}
            for label in labels:
                yield Record(line, {name: cells.get(label) for name, cells in columns.items()})
        else:
            yield Record(line, value, parent)
            if value.get("kind") == "youtube#commentThread" and "replies" in value:
                yield from self.open(line, value["replies"], value, depth + 1)

    def _row_labels(self, value: dict[str, Any]) -> list[str]:
        """By default pandas writes a table by column: {"text": {"0": ..., "1": ...}}."""
        if not isinstance(next(iter(value.values()), None), dict):
            return []
        for name, cells in value.items():
            if column_key(name) in self._keys and isinstance(cells, dict):
                return list(cells) if all(map(str.isdigit, cells)) else []
        return []
