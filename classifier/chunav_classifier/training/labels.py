"""The ways in which people and public data sets write a label."""

import re

from chunav_classifier.heads import FAKE, HATE, IDENTITY, SEVERITY, TARGET, Head
from chunav_core.errors import ChunavError
from chunav_core.text import normalise

COLUMNS = {
    HATE: ("hate", "is_hate", "hate_speech", "offensive", "label"),
    IDENTITY: ("identity_hate",),
    FAKE: ("fake", "is_fake"),
    TARGET: ("target",),
    SEVERITY: ("severity",),
}
_UNKNOWN = re.compile(r"|-|\?|n ?/? ?a|none|null|nan")
_ONE = r"1([.,]0+)?(e\+0+)?|true|yes|y"
_ZERO = r"0([.,]0+)?(e\+0+)?|false|no|n"
_HATE = r"(hate ?(ful|speech)?|off(ensive)?|hof|abusive)"
_HATE_VALUES: dict[str, float | str] = {
    f"{_ONE}|{_HATE}": 1,
    f"{_ZERO}|not|none|normal|clean|no[nt]? ?{_HATE}": 0,
}
_VALUES: dict[Head, dict[str, float | str]] = {
    HATE: _HATE_VALUES,
    IDENTITY: _HATE_VALUES,
    FAKE: {f"{_ONE}|fake": 1, f"{_ZERO}|real|no[nt] ?fake": 0},
    TARGET: {
        "i|ind(ividual)?|person": "individual",
        "o|org(ani[sz]ation)?|party": "organization",
        "c|r|community|religion|group|grp": "community",
        "oth(ers?)?": "other",
    },
    SEVERITY: {"l(ow)?": "low", "m(edium)?": "medium", "h(igh)?": "high"},
}


def parse_label(head: Head, cell: str) -> float | str | None:
    """None for a blank. Raises ChunavError on a spelling that is not known: it would be a guess."""
    spelling = " ".join(
        re.sub(r"(?<=\w)[_-](?=\w)", " ", normalise(cell).casefold().rstrip(".")).split()
    )
    for pattern, value in _VALUES[head].items():
        if re.fullmatch(pattern, spelling):
            return value
    if _UNKNOWN.fullmatch(spelling):
        return None
    allowed = ", ".join(head.classes or ("1", "0"))
    raise ChunavError(f"{cell[:40]!r} is no {head.name} label; write {allowed} or nothing")
