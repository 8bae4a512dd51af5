"""The states that a post's text names."""

from chunav_core.gazetteer import (
    AFTER_INITIALS,
    AFTER_TOWN,
    BEFORE,
    CASED,
    NAMESAKES,
    NEVER_INITIALS,
    is_unmistakable,
    overruled,
    states_of,
)
from chunav_core.place_names import STOP, Name, Word, names_in, words_of


def _is_shouted(name: Name, words: list[Word]) -> bool:
    """Whether the words around the name are in capitals too, so that its own prove nothing."""
    around = [word.written for word in words[max(name.start - 2, 0) : name.end + 2]]
    return "".join(around).isupper() and sum(map(str.isupper, around)) > 2


def _means_place(name: Name, words: list[Word]) -> bool:
    kind = name.place.kind
    if kind in ("state", "known"):
        return True
    if kind not in ("cued", "initials", "town") or name.key in NEVER_INITIALS:
        return False
    written = words[name.start].written
    if written in CASED and not (written == "UP" and _is_shouted(name, words)):
        return True
    before = (words[name.start - 1] if name.start else STOP).key
    after = (words[name.end] if name.end < len(words) else STOP).key
    if kind == "initials":
        return after in AFTER_INITIALS or (before == "in" and after != "to")
    if written.islower():
        return kind == "cued" and before == "in"
    return is_unmistakable(name.key) or before in BEFORE or after in AFTER_TOWN


def states_in_text(text: str) -> frozenset[str]:
    """Every state that the text or its hashtags name, by itself or by a place in it."""
    words = words_of(text)
    places = {name.key: name.place for name in names_in(words) if _means_place(name, words)}
    if not places:
        return frozenset()
    abroad = overruled(places, NAMESAKES, (word.key for word in words))
    return states_of(place for key, place in places.items() if key not in abroad)
