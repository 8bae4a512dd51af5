"""Every name that may be a place, and how far it can be trusted."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import Literal, NamedTuple, cast

from chunav_core.spelling import fold
from chunav_core.states import INITIALS, STATE_NAMES

Kind = Literal[
    "state",
    "known",  # a district or chief city
    "cued",  # as well known, but also a word or a person's name
    "initials",
    "town",  # the rest of GeoNames
    "village",
    "doubtful",  # a very short name, or one with a larger namesake abroad
    "foreign",
    "nothing",  # a phrase that hides a name, such as "Punjab National Bank"
]


class Place(NamedTuple):
    """A name's best-known states (usually one), and those that hold a lesser namesake."""

    kind: Kind
    states: frozenset[str] = frozenset()
    namesakes: frozenset[str] = frozenset()


def _read(name: str) -> str:
    return (files("chunav_core") / "data" / name).read_text(encoding="utf-8")


def _split(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name]


def _keys(names: str) -> frozenset[str]:
    return frozenset(map(fold, _split(names)))


def _signs(table: str) -> dict[str, frozenset[str]]:
    return {name: _keys(row["signs"]) for row in _WORDS[table] for name in _keys(row["names"])}


_LONG_NAME = 9  # letters; a town's name this long is seldom a word too
_FIRST_OF_SEVERAL_WORDS = re.compile(r"[^ '\d]+(?=[ '\d])")
_WORDS = tomllib.loads(_read("place_words.toml"))
_CURATED = tomllib.loads(_read("places.toml"))
_CURATED_KINDS: dict[str, Kind] = {"known": "known", "cased": "cued", "cued": "cued"}

BEFORE = _keys(_WORDS["before"])
AFTER_TOWN = _keys(_WORDS["after_town"])
AFTER_INITIALS = _keys(_WORDS["after_initials"])
NEVER_INITIALS = _keys(_WORDS["never_initials"])
INDIA = _keys(_WORDS["india"])
ADDRESS_WORDS = _keys(_WORDS["address"])
FOREIGN_CODES = _keys(_WORDS["foreign_codes"])
STREET_WORDS = _keys(_WORDS["street"])
NAMESAKES = _signs("namesakes")
SURROUNDINGS = _signs("surroundings")
CASED = frozenset(name for lists in _CURATED.values() for name in _split(lists.get("cased", "")))


def _load() -> tuple[dict[str, Place], set[str]]:
    places: dict[str, Place] = {}
    first_words: set[str] = set()

    def key_of(name: str) -> str:
        if first_word := _FIRST_OF_SEVERAL_WORDS.match(name):
            first_words.add(fold(first_word[0]))
        return fold(name)

    def add(name: str, kind: Kind, state: str) -> None:
        key = key_of(name)
        old = places.get(key, Place("nothing"))
        states = frozenset({state, *(old.states if old.kind == kind else ())})
        namesakes = frozenset() if kind == "state" else (old.states | old.namesakes) - states
        places[key] = Place(kind, states, namesakes)

    for line in _read("gazetteer.tsv").splitlines():
        if not line.startswith("#"):
            kind, best, others, names = line.split("\t")
            place = Place(cast(Kind, kind), frozenset(best.split()), frozenset(others.split()))
            places.update(dict.fromkeys(names.split(), place))
    for key in _keys(_WORDS["not_towns"]):
        places.pop(key, None)
    places.update(dict.fromkeys(map(key_of, _split(_WORDS["foreign"])), Place("foreign")))
    places.update(dict.fromkeys(map(key_of, _split(_WORDS["not_places"])), Place("nothing")))
    for state, lists in _CURATED.items():
        for field, names in lists.items():
            for name in _split(names):
                add(name, _CURATED_KINDS[field], state)
    for name, state in INITIALS.items():
        add(name, "initials", state)
    for name, state in STATE_NAMES.items():
        add(name, "state", state)
    return places, first_words


PLACES, FIRST_WORDS = _load()
"""Places by folded name, and the words that open a name of several words."""


def is_unmistakable(key: str) -> bool:
    """Whether a name means what the gazetteer says, with no cue beside it."""
    kind = PLACES[key].kind if key in PLACES else None
    return kind in ("state", "known", "nothing") or (kind == "town" and len(key) >= _LONG_NAME)


def states_of(places: Iterable[Place]) -> frozenset[str]:
    """The one state that all the places can lie in, or else every state that they name.

    Aurangabad is in Maharashtra, but "Aurangabad, Bihar" is in Bihar.
    """
    distinct = set(places)
    named: frozenset[str] = frozenset().union(*(place.states for place in distinct))
    return named.intersection(*(place.states | place.namesakes for place in distinct)) or named


def overruled(
    keys: Iterable[str], signs: dict[str, frozenset[str]], words: Iterable[str]
) -> set[str]:
    """Those of the keys that one of their signs among the words gives another meaning."""
    doubted = signs.keys() & keys
    present = set(words) if doubted else ()
    return {key for key in doubted if not signs[key].isdisjoint(present)}
