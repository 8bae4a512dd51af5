"""Objects of JSON Lines: one to a line."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from chunav_ingest.envelopes import Envelopes
from chunav_ingest.rows import BadRow, Line, Names, Record, unreadable


def read_json_lines(lines: Iterator[Line], required: Sequence[Names]) -> Iterator[Record | BadRow]:
    envelopes = Envelopes(required)
    for line in lines:
        if reason := unreadable(line):
            yield BadRow(line.number, reason, line.text)
        elif not line.text.isspace():
            try:
                value = _decode(line.text)
            except (ValueError, RecursionError) as error:
                yield BadRow(line.number, f"not a JSON object ({error})", line.text)
            else:
                yield from envelopes.open(line.number, value)


def _decode(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        # Python writes NaN, and a post cut short may end in half an emoji. msgspec takes neither.
        lenient = json.loads(text.lstrip("\ufeff"), strict=False)
        return json.loads(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"))
