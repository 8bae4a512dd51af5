"""Groupings and filters, from the words that users type."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar, get_args
from zoneinfo import ZoneInfo

from chunav_core.actors import ActorMatcher
from chunav_core.errors import ChunavError
from chunav_core.language import LANGUAGE_NAMES
from chunav_core.post import EARLIEST, LATEST
from chunav_core.settings.actors import ActorSettings
from chunav_core.states import find_state
from chunav_core.verdict import SEVERITIES, TARGETS
from chunav_ingest.times import parse_time
from chunav_store.questions.groups import Grouping
from chunav_store.questions.selection import Selection
from chunav_store.writing.rollups import bucket_of

T = TypeVar("T")
Typed = Sequence[str] | None
_LONG_AGO = EARLIEST.replace(year=1980)  # before any post, and a time that any system can hold


def parse_groupings(typed: Typed) -> tuple[Grouping, ...]:
    choices = get_args(Grouping)
    return _each(typed, _one_of(choices), f"a grouping: {', '.join(choices)}")


def parse_selection(
    since: str | None, until: str | None, filters: Mapping[str, Typed], zone: ZoneInfo
) -> Selection:
    start, end = _time(since, zone), _time(until, zone)
    if start and end and start >= end:
        raise ChunavError("`since` must be before `until`, which is not included")
    chosen: dict[str, Any] = {
        name: _each(typed, *_FILTERS[name]) for name, typed in filters.items()
    }
    return Selection(since=start, until=end, **chosen)


def parse_actors(typed: Typed, settings: ActorSettings, stored: Iterable[str]) -> tuple[str, ...]:
    """Ids, from ids, names or aliases. `stored` are the ids that the database knows."""
    by_id = _one_of([*settings.enabled(), *stored])
    matcher = ActorMatcher(settings)

    def find(word: str) -> str | None:
        named = matcher.find(word)
        return by_id(word) or (named.pop() if len(named) == 1 else None)

    return _each(typed, find, "one actor's id, name or alias; `--by actor` lists the ids")


def _each(typed: Typed, find: Callable[[str], T | None], expected: str) -> tuple[T, ...]:
    found = []
    for word in (word.strip() for words in typed or () for word in words.split(",")):
        if (value := find(word)) is None:
            raise ChunavError(f"{word!r} is not {expected}")
        found.append(value)
    return tuple(dict.fromkeys(found))


def _one_of(choices: Iterable[str], **aliases: str) -> Callable[[str], Any]:
    known = {name.casefold(): choice for name, choice in aliases.items()}
    known |= {choice.casefold(): choice for choice in choices}
    return lambda word: known.get(word.casefold())


def _time(typed: str | None, zone: ZoneInfo) -> datetime | None:
    if typed is None:
        return None
    try:
        time = parse_time(typed.strip())
    except ValueError as error:
        raise ChunavError(f"{error}; write it as 2024-04-19 or 2024-04-19T18:30") from None
    time = min(max(time.replace(tzinfo=time.tzinfo or zone), _LONG_AGO), LATEST)
    if bucket_of(time) != time.timestamp():
        raise ChunavError(
            f"counts are kept for every five minutes, and {typed!r} falls between two"
        )
    return time


_FILTERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "state": (find_state, "a state's name or code, such as Punjab or IN-PB"),
    "target": (_one_of(TARGETS, organisation="organization"), f"a target: {', '.join(TARGETS)}"),
    "severity": (_one_of(SEVERITIES), f"a severity: {', '.join(SEVERITIES)}"),
    "topic": (
        lambda word: int(word) if word.isdecimal() and len(word) < 10 else None,
        "a topic's number",
    ),
    "language": (
        _one_of(LANGUAGE_NAMES, **{name: code for code, name in LANGUAGE_NAMES.items()}),
        "a language's name or code, such as Hindi or hi-Latn",
    ),
    "source": (lambda word: word.casefold() if word and word.isprintable() else None, "a source"),
}
