"""The states that a profile location or a geotag names."""

import re
from itertools import groupby

from chunav_core.gazetteer import (
    ADDRESS_WORDS,
    CASED,
    FOREIGN_CODES,
    INDIA,
    NEVER_INITIALS,
    STREET_WORDS,
    SURROUNDINGS,
    Place,
    overruled,
    states_of,
)
from chunav_core.memo import Memo
from chunav_core.place_names import COMMA, STOP, Name, Word, names_in, words_of
from chunav_core.sounds import sounds_like
from chunav_core.states import CODES, INITIALS

_LONGEST_ADDRESS = 200  # characters
_SPACED_INITIALS = re.compile(r"\b([A-Za-z])[. &]+([A-Za-z])\b")
_FILLERS = ADDRESS_WORDS | INDIA | CODES.keys() | {COMMA.key, STOP.key}
_NOWHERE: frozenset[str] = frozenset()


def _is_filler(word: Word) -> bool:
    return word.key in _FILLERS or word.key.isdigit()


def _stands_alone(name: Name, words: list[Word]) -> bool:
    """True of Anand in "Anand, India" and "Anand city", but not in "Anand Vihar"."""
    return _is_filler(words[name.start - 1]) and _is_filler(words[name.end])


def _is_street(name: Name, words: list[Word]) -> bool:
    return words[name.end].key in STREET_WORDS or words[name.end - 1].key in STREET_WORDS


def _named_places(names: list[Name], words: list[Word], in_india: bool) -> dict[str, Place]:
    """The surest names. A lesser one before a comma is taken for a quarter of the surer one."""
    sure = [name for name in names if name.place.kind in ("state", "known")]
    alone = [name for name in names if _stands_alone(name, words)]
    towns = [name for name in alone if name.place.kind in ("cued", "town")]
    if sure:
        sure = [name for name in sure if not _is_street(name, words)] or sure
        towns = [
            name
            for name in towns
            if words[name.end] is not COMMA or words[name.start].written in CASED
        ]
    lesser = ("village", "doubtful") if in_india else ("village",)
    chosen = sure + towns or [name for name in alone if name.place.kind in lesser]
    return {name.key: name.place for name in chosen}


def _misspelt_places(words: list[Word], in_india: bool) -> dict[str, Place]:
    """What the parts of the address sound like. In "X, India", X is expected to be a place."""
    runs = (run for is_filler, run in groupby(words, _is_filler) if not is_filler)
    parts = ["".join(word.key for word in run) for run in runs]
    expected = in_india and len(parts) == 1
    return {part: place for part in parts if (place := sounds_like(part, expected))}


def _codes(words: list[Word]) -> set[str]:
    """Short forms that end a part of the address: "Pune, mh", "Pune MH", but not "as ever"."""
    return {
        word.key
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if (word.key in CODES or word.key in FOREIGN_CODES)
        and (word.written.isupper() or (_is_filler(before) and after.key not in ADDRESS_WORDS))
        and _is_filler(after)
    }


def _states_in_address(address: str) -> frozenset[str]:
    address = _SPACED_INITIALS.sub(r"\1\2", address[:_LONGEST_ADDRESS]).replace("@", " ")
    words = [STOP, *words_of(address), STOP]
    names = list(names_in(words, any_spacing=True))
    if any(name.place.kind == "foreign" for name in names):
        return _NOWHERE
    in_india = any(word.key in INDIA for word in words)
    places = _named_places(names, words, in_india) or _misspelt_places(words, in_india)
    codes = _codes(words)
    possible = {state for place in places.values() for state in place.states | place.namesakes}
    if in_india or len(words) == 3:  # one word between the stops
        possible.add("IN-TN")  # "TN" is Tamil Nadu, though "Bristol, TN" is not
    if any(CODES.get(code) not in possible for code in codes & FOREIGN_CODES):
        return _NOWHERE
    if not (places or in_india or len(codes) > 1):
        codes &= INITIALS.keys() - NEVER_INITIALS
    places |= {code: Place("initials", frozenset({CODES[code]})) for code in codes}
    around = overruled(places, SURROUNDINGS, (word.key for word in words))
    return states_of(place for key, place in places.items() if key not in around)


_STATES_IN_ADDRESS = Memo(_states_in_address, size=50_000)


def states_in_address(address: str) -> frozenset[str]:
    """The states that an address such as "Kothrud, Pune" may be in; none if it is abroad."""
    return _STATES_IN_ADDRESS[address]
