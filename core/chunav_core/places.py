"""Put a post in a state. The rules are in docs/states.md."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from chunav_core.memo import Memo
from chunav_core.place_in_address import states_in_address
from chunav_core.place_in_text import states_in_text
from chunav_core.states import state_of_election_hashtag
from chunav_core.text import HASHTAG

Basis = Literal["hashtag", "text", "geotag", "profile"]


class Placement(NamedTuple):
    """A state's ISO 3166-2 code, and the evidence that decided it."""

    state: str
    basis: Basis


_STATE_OF_HASHTAG = Memo(state_of_election_hashtag, size=50_000)


def _evidence(
    text: str, location: str | None, geotag: str | None
) -> Iterator[tuple[Basis, frozenset[str]]]:
    if "#" in text:
        tags = HASHTAG.findall(text)
        states = frozenset(filter(None, map(_STATE_OF_HASHTAG.__getitem__, tags)))
        yield "hashtag", states
        if states:  # they were split, so the rest of the text has its say without them
            text = HASHTAG.sub(lambda tag: "." if _STATE_OF_HASHTAG[tag[1]] else tag[0], text)
    yield "text", states_in_text(text)
    if geotag:
        yield "geotag", states_in_address(geotag)
    if location:
        yield "profile", states_in_address(location)


def locate(text: str, location: str | None = None, geotag: str | None = None) -> Placement | None:
    """The state by election hashtags, else the text, else the geotag, else the profile location.

    Evidence that is split between states decides nothing, and weaker evidence may then only
    choose among those states.
    """
    candidates: frozenset[str] = frozenset()
    for basis, states in _evidence(text, location, geotag):
        candidates = (candidates & states or candidates) if candidates else states
        if len(candidates) == 1:
            return Placement(min(candidates), basis)
    return None
