"""Objects of a JSON document, read a part at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from chunav_core.errors import ChunavError
from chunav_ingest.envelopes import Envelopes
from chunav_ingest.rows import MAX_LINE, BadRow, Names, Record

PART = 10_000_000  # characters, roughly; far more than a page of X's, which must stay whole
MAX_OBJECT = 50_000_000
MAX_NESTING = 100
_NAN = re.compile(r'": NaN\b(?<!\\": NaN)')
# Either half of a surrogate pair without the other, as where a post is cut inside an emoji.
_HALF_EMOJI = re.compile(
    r"\\u[dD](?<!\\\\u.)"
    r"(?:[89abAB]\w\w(?!\\u[dD][c-fC-F])|(?<!\\u[dD][89abAB]..\\u.)[c-fC-F]\w\w)"
)
_PIECE = 65_536  # characters parsed at a time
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
            size += len(key)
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


def _mended(text: str) -> bytes:
    """Python writes a table's empty cell as NaN, which is not JSON."""
    return _HALF_EMOJI.sub("?", _NAN.sub('": null', text)).encode()


def _events(chunks: Iterable[str]) -> Iterator[tuple[str, Any]]:
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    pieces = (chunk[n : n + _PIECE] for chunk in chunks for n in range(0, len(chunk), _PIECE))
    held, unfinished = "", 0
    try:
        for piece in pieces:
            # Nothing that needs mending runs across a comma or a brace.
            if cut := max(map(piece.rfind, ",{}")) + 1:
                parser.send(_mended(held + piece[:cut]))
                held = ""
            held += piece[cut:]
            unfinished = 0 if events else unfinished + len(piece)
            if unfinished > MAX_LINE:
                raise ChunavError(
                    f"a JSON value is over {MAX_LINE:,} characters; save the posts as JSON Lines"
                )
            yield from events
            events.clear()
        parser.send(_mended(f"{held} "))  # to send nothing would close it
        parser.close()
        yield from events
    except UnicodeEncodeError:
        raise ChunavError("the JSON is not UTF-8 text; save it as UTF-8") from None
    except (ArithmeticError, SystemError):  # the last is ijson's, for thousands of digits
        raise ChunavError("the JSON has a number that is too large to read") from None
    except (ijson.JSONError, ValueError) as error:
        cause = str(error).splitlines()[0][:100]
        raise ChunavError(f"the JSON is damaged or cut short ({cause})") from None
