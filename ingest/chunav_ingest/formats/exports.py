"""Recognise the export that a row or an object belongs to, and pick out the parts of its post."""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal

import msgspec

from chunav_ingest.formats.markup import with_tags
from chunav_ingest.rows import Record, Row, cell_text, column_key
from chunav_ingest.times import DateOrder

Fields = dict[str, list[str]]
"""The names that each part of a post goes by."""

_CLOCK = re.compile(r".{6,20}[ T]\d\d?:\d\d.{0,20}|\d{9,}(?:\.\d+)?")  # a date with its time
_SLOT = re.compile(r"\{(.+?)\}")


class Export(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of exports.toml."""

    name: str = ""
    source: str = "file"
    kind: Literal["post", "message", "deletion", "notice"] = "post"
    when: list[list[str]] = []
    unless: list[str] = []
    inside: list[str] = msgspec.field(default_factory=lambda: [""])
    fields: Fields = {}
    tags: list[str] = []
    date_order: DateOrder | None = None
    escaped_newlines: bool = False
    html: bool = False
    caution: str = ""

    def fits(self, holds: Callable[[str], bool]) -> bool:
        fitting = any(all(map(holds, conditions)) for conditions in self.when)
        return fitting and not any(map(holds, self.unless))


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


EXPORTS = msgspec.convert(_load("exports.toml")["export"], list[Export])
PLAIN = Export()
_COLUMNS: list[Fields] = list(_load("columns.toml").values())
TEXT_NAMES = list(
    dict.fromkeys(["text", *_COLUMNS[0]["text"], *_COLUMNS[1]["text"], "description"])
)

Found = tuple[Export, dict[str, str]]
"""The export, and the value of each part that it has a column for."""


class Recogniser:
    """`named` gives the user's own column for a part, which comes before any other."""

    def __init__(self, named: Mapping[str, str]) -> None:
        self._named: Fields = {field: [name] for field, name in named.items()}
        self._layout = lru_cache(maxsize=256)(self._find_layout)
        self._export_with = lru_cache(maxsize=256)(_exports_with)

    def read(self, item: Row | Record) -> Found:
        if isinstance(item, Record):
            if found := self._read_object(item):
                return found
            item = item.flattened()
        export, layout = self._layout(tuple(item.values))
        cells, parts = item.values, {}
        for field, choices in layout:
            value = ""
            for keys in choices:
                if value := cells[keys[0]] if len(keys) == 1 else _joined([cells[k] for k in keys]):
                    break
            parts[field] = value
        return export, parts

    def _find_layout(self, keys: tuple[str, ...]) -> tuple[Export, list[tuple[str, list[Any]]]]:
        present = set(keys)
        fitting = (e for e in EXPORTS if e.fits(lambda name: column_key(name) in present))
        export = next((e for e in fitting if e.kind in ("post", "message")), PLAIN)
        layout = {
            field: [[key]] if (key := column_key(name)) in present else []
            for field, [name] in self._named.items()
        }
        if "time" in layout:
            layout |= {"utc_time": [], "zone": []}
        for fields in (export.fields, *_COLUMNS):
            for field, names in fields.items():
                choices = [list(map(column_key, name.split("+"))) for name in names]
                if choices := [choice for choice in choices if present.issuperset(choice)]:
                    layout.setdefault(field, choices)
        return export, [(field, choices) for field, choices in layout.items() if choices]

    def _read_object(self, record: Record) -> Found | None:
        for export, inside in self._export_with(tuple(record.values), record.parent is not None):
            root = _dig(record.values, inside, None) if inside else record.values
            if isinstance(root, dict) and export.fits(_holds_in(root, record.parent)):
                parts = {
                    field: _first(root, names, record.parent, field == "text")
                    for field, names in export.fields.items()
                }
                for name in export.tags:
                    parts["text"] = with_tags(parts["text"], _dig(root, name, None))
                if self._named:
                    row = record.flattened()
                    parts |= {field: row.get(*names) or "" for field, names in self._named.items()}
                return export, parts
        return None


def _exports_with(keys: tuple[str, ...], has_parent: bool) -> list[tuple[Export, str]]:
    """The exports that an object with these keys might belong to, and where its post would lie."""

    def might_hold(name: str) -> bool:
        return has_parent if name[0] == "^" else _steps(name.partition("=")[0])[0] in keys

    return [
        (export, inside)
        for export in EXPORTS
        for inside in export.inside
        if (might_hold(inside) if inside else any(all(map(might_hold, c)) for c in export.when))
    ]


def _holds_in(root: dict[str, Any], parent: dict[str, Any] | None) -> Callable[[str], bool]:
    def holds(condition: str) -> bool:
        name, _, expected = condition.partition("=")
        value = _dig(root, name, parent)
        return value == expected if expected else value is not None

    return holds


def _first(root: Any, names: list[str], parent: Any, is_text: bool) -> str:
    for name in names:
        if "{" in name:
            text = _filled(name, root)
        elif "+" in name:
            text = _joined([cell_text(_dig(root, one, parent)) for one in name.split("+")])
        elif (value := _dig(root, name, parent)) is None:
            continue
        else:
            text = _words(value).strip() if is_text else cell_text(value)
        if text:
            return text
    return ""


def _filled(template: str, root: Any) -> str:
    """Empty unless every `{key}` has a value."""
    pieces = _SLOT.split(template)
    pieces[1::2] = [cell_text(_dig(root, name, None)) for name in pieces[1::2]]
    return "".join(pieces) if all(pieces[1::2]) else ""


def _joined(cells: list[str]) -> str:
    """A date and a time, or two texts. A spreadsheet gives every date a time of midnight."""
    first, second = cells[0].removesuffix(" 00:00:00"), cells[1]
    if not (first and second) or _CLOCK.fullmatch(first):
        return ""
    return second if first in second else f"{first} {second}"


def _words(value: Any, depth: int = 20) -> str:
    """Telegram gives a text as a list of styled pieces, or as blocks of them."""
    if isinstance(value, list) and depth:
        return "".join(_words(piece, depth - 1) for piece in value)
    if isinstance(value, dict) and depth:
        if "text" in value:
            return _words(value["text"], depth - 1)
        blocks = (b for v in value.values() for b in (v if isinstance(v, list) else [v]))
        return "\n".join(_words(block, depth - 1) for block in blocks if isinstance(block, dict))
    return value if isinstance(value, str) else cell_text(value)


@cache
def _steps(name: str) -> list[str]:
    return name.lstrip("^").split(".")


def _dig(value: Any, name: str, parent: Any) -> Any:
    value = parent if name[0] == "^" else value
    for step in _steps(name):
        if not isinstance(value, dict):
            return None
        value = value.get(step)
    return value
