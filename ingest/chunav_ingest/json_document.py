"""Objects of a JSON document, read a part at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from chunav_core.errors import ChunavError
from chunav_ingest.envelopes import Envelopes
from chunav_ingest.rows import BadRow, Names, Record

PART = 10_000_000  # characters, roughly; far more than a page of X's, which must stay whole
MAX_OBJECT = 50_000_000
MAX_NESTING = 100
_NAN = re.compile(r'": NaN\b(?<!\\": NaN)')
_PUNCTUATION = 8  # characters counted for each key, value or bracket


def read_json_document(
    chunks: Iterable[str], required: Sequence[Names]
) -> Iterator[Record | BadRow]:
    """A record's `line` is its number in the document, from 1."""
    envelopes, numbers = Envelopes(required), count(1)
    for part in _parts(_events(chunks), envelopes):
        for item in envelopes.open(0, part):
            yield item._replace(line=next(numbers))


def _parts(events: Iterator[tuple[str, Any]], envelopes: Envelopes) -> Iterator[Any]:
    """Each outermost object. A large envelope comes many times, with the next of its posts."""
    path: list[Any] = []  # the objects and lists now open, from the outermost object
    key, size = "", 0
    for event, value in events:
        size += _PUNCTUATION
        if event == "map_key":
            key = value
        elif event in ("end_map", "end_array"):
            if not path:
                continue
            closed = path.pop()
            if not path:
                yield closed
                size = 0
            elif size > PART and (lists := _finished_lists(path, envelopes)):
                yield path[0]
                for items in lists:
                    items[:] = [item for item in items[-1:] if any(item is one for one in path)]
                size = 0
        elif path or event != "start_array":
            opens = event in ("start_map", "start_array")
            if opens:
                value = {} if event == "start_map" else []
            elif event == "string":
                size += len(value)
            if not path:
                if not opens:
                    yield value
            elif type(path[-1]) is dict:
                path[-1][key] = value
            else:
                path[-1].append(value)
            if opens:
                path.append(value)
            if size > MAX_OBJECT or len(path) > MAX_NESTING:
                raise ChunavError(
                    f"a JSON object is over {MAX_OBJECT:,} characters or {MAX_NESTING} levels "
                    "deep; save the posts as a list or as JSON Lines"
                )


def _finished_lists(path: list[Any], envelopes: Envelopes) -> list[list[Any]]:
    """The lists of the open envelopes, provided that no post is half read."""
    lists = [items for one in path if isinstance(one, dict) for items in envelopes.lists(one)]
    in_lists = all(any(one is items for items in lists) for one in path if isinstance(one, list))
    return lists if in_lists and isinstance(path[-1], list) else []


def _without_nan(chunks: Iterable[str]) -> Iterator[str]:
    """Python writes a table's empty cell as NaN, which is not JSON."""
    held = ""
    for chunk in chunks:
        text = _NAN.sub('": null', held + chunk)
        yield text[:-10]
        held = text[-10:]
    yield held


def _events(chunks: Iterable[str]) -> Iterator[tuple[str, Any]]:
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    try:
        for chunk in _without_nan(chunks):
            for start in range(0, len(chunk), 65_536):
                parser.send(chunk[start : start + 65_536].encode(errors="surrogateescape"))
                yield from events
                events.clear()
        parser.close()
        yield from events
    except (ijson.JSONError, ValueError) as error:
        cause = str(error).splitlines()[0][:100]
        raise ChunavError(f"the JSON is damaged or cut short ({cause})") from None
