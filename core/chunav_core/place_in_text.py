"""The states that a post's text names."""

from chunav_core.gazetteer import (
    AFTER_INITIALS,
    AFTER_TOWN,
    BEFORE,
    CASED,
    NEVER_INITIALS,
    SIGNS_OF_NAMESAKE,
    states_of,
)
from chunav_core.place_names import STOP, Name, Word, names_in, words_of


def _is_shouted(word: Word) -> bool:
    """Longer than a party's initials and all in capitals, so capitals beside it prove nothing."""
    return len(word.written) > 4 and word.written.isupper()


def _means_place(name: Name, words: list[Word]) -> bool:
    kind = name.place.kind
    if kind in ("state", "known"):
        return True
    if kind not in ("cued", "initials", "town") or name.key in NEVER_INITIALS:
        return False
    before = words[name.start - 1] if name.start else STOP
    after = words[name.end] if name.end < len(words) else STOP
    written = words[name.start].written
    if written in CASED and not (written.isupper() and (_is_shouted(before) or _is_shouted(after))):
        return True
    if kind == "initials":
        return before.key == "in" or after.key in AFTER_INITIALS or "&" in written or "." in written
    return not written.islower() and (before.key in BEFORE or after.key in AFTER_TOWN)


def states_in_text(text: str) -> frozenset[str]:
    """Every state that the text or its hashtags name, by itself or by a place in it."""
    words = words_of(text)
    names = {name.key: name.place for name in names_in(words) if _means_place(name, words)}
    if not names:
        return frozenset()
    for key in names.keys() & SIGNS_OF_NAMESAKE.keys():
        if not SIGNS_OF_NAMESAKE[key].isdisjoint([word.key for word in words]):
            del names[key]
    return states_of(names.values())
