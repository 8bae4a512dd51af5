"""India's states and union territories, and the election hashtags that name them."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from chunav_core.spelling import fold

_TABLE = tomllib.loads((files("chunav_core") / "data/states.toml").read_text(encoding="utf-8"))


def _index(field: str) -> dict[str, str]:
    return {fold(name): code for code, state in _TABLE.items() for name in state.get(field, ())}


STATES: dict[str, str] = {code: state["names"][0] for code, state in _TABLE.items()}
"""The English name of each ISO 3166-2 code."""

STATE_NAMES = {name: code for code, state in _TABLE.items() for name in state["names"]}

# Folded spellings and their states, from the surest to the least sure.
NAMES = _index("names")
INITIALS = _index("initials")
CODES = {code[3:].lower(): code for code in STATES} | _index("codes") | INITIALS


def _any_of(words: str) -> str:
    return "|".join(sorted(map(fold, words.split()), key=len, reverse=True))


_ELECTION = _any_of("election chunav chunaav chunao chunaw चुनाव इलेक्शन தேர்தல் therthal")
_INDIAN = _any_of(
    "assembly vidhansabha loksabha panchayat विधानसभा लोकसभा पंचायत निकाय "
    "சட்டமன்ற சட்டசபை சட்டப்பேரவை மக்களவை நாடாளுமன்ற பாராளுமன்ற உள்ளாட்சி"
)
_OTHER = _any_of(
    "ls state general legislative parliament municipal civic local body urban by bye exit opinion "
    "result results in of for 2k ka ke me mein up उप का के में இடை த்"
)
_FILLER = rf"(?:{_INDIAN}|{_OTHER}|\d)"
_STATE = "|".join(sorted(NAMES | INITIALS, key=len, reverse=True))
_VOTE = re.compile(f"{_ELECTION}|poll")
_LONGEST_TAG = 80


@cache
def _election_hashtag() -> re.Pattern[str]:
    # Anything may follow "election", as in UPElectionsWithUs, but not "poll": DelhiPollution.
    return re.compile(
        rf"(?P<vote>{_FILLER}*?(?:{_ELECTION}|poll)s?)?{_FILLER}*?(?P<state>{_STATE}){_FILLER}*"
        rf"(?(vote)|(?:(?:{_ELECTION}).*|poll(?:s.*|with.*|ing|{_FILLER}*)))"
    )


def find_state(name_or_code: str) -> str | None:
    """The code of a state as a user typed it: "in-up", "UP", "Uttar Pradesh", "यूपी"."""
    key = fold(name_or_code.replace("&", "and"))
    return NAMES.get(key) or CODES.get(fold(name_or_code).removeprefix("in"))


def state_of_election_hashtag(tag: str) -> str | None:
    """The state of a tag such as "UPElections2022" or "चुनाव_बिहार", given without its "#"."""
    key = fold(tag[: 5 * _LONGEST_TAG])  # folding a pile of marks takes quadratic time
    match = len(key) <= _LONGEST_TAG and _VOTE.search(key) and _election_hashtag().fullmatch(key)
    if not match:
        return None
    # UKElection is Britain's, unless an Indian word or a year of Uttarakhand's polls says not.
    if match["state"] == "uk" and not re.search(rf"{_INDIAN}|chuna|चुनाव|2[27]", key):
        return None
    # In a Lok Sabha year, MPElection is the election of members of parliament.
    if match["state"] == "mp" and re.search("19|2[49]", key) and not re.search(_INDIAN, key):
        return None
    return NAMES.get(match["state"]) or INITIALS[match["state"]]
