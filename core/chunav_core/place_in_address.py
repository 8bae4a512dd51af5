"""The states that a profile location or a geotag names."""

from functools import cache

from chunav_core.gazetteer import ADDRESS_WORDS, INDIA, PLACES, Place, states_of
from chunav_core.memo import Memo
from chunav_core.place_names import COMMA, STOP, Name, Word, names_in, words_of
from chunav_core.spelling import sound
from chunav_core.states import CODES

_LONGEST_ADDRESS = 200  # characters
_SHORTEST_SOUND = 5


@cache
def _places_by_sound() -> dict[str, list[Place]]:
    places: dict[str, list[Place]] = {}
    for key, place in PLACES.items():
        if place.kind in ("state", "known") and key.isascii():
            places.setdefault(sound(key), []).append(place)
    return places


def _stands_alone(name: Name, words: list[Word]) -> bool:
    """Whether only punctuation, numbers and words such as "city" are beside the name."""
    beside = words[max(name.start - 1, 0) : name.start] + words[name.end : name.end + 1]
    return all(
        word in (COMMA, STOP)
        or word.key.isdigit()
        or word.key in ADDRESS_WORDS
        or word.key in INDIA
        or word.key in CODES
        for word in beside
    )


def _states_in_address(address: str) -> frozenset[str]:
    words = words_of(address[:_LONGEST_ADDRESS].replace("@", " "))
    names = list(names_in(words, any_spacing=True))
    if any(name.place.kind == "foreign" for name in names):
        return frozenset()
    in_india = any(word.key in INDIA for word in words)
    alone = [name for name in names if _stands_alone(name, words)]
    places = [name.place for name in names if name.place.kind in ("state", "known")]
    places = places or [
        n.place
        for n in alone
        if n.place.kind in ("cued", "town")
        or (in_india and n.place.kind in ("village", "initials"))
    ]
    if not places:
        for word in words:
            if len(key := sound(word.key)) >= _SHORTEST_SOUND:
                places += _places_by_sound().get(key, ())
    return states_of(places)


_STATES_IN_ADDRESS = Memo(_states_in_address, size=50_000)


def states_in_address(address: str) -> frozenset[str]:
    """The states that an address such as "Kothrud, Pune" may be in; none if it is abroad."""
    return _STATES_IN_ADDRESS[address]
