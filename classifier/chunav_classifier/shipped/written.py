"""Our own model-labelled examples: sentences whose slots take any community, party or leader."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable

from chunav_classifier.shipped.corpus import OWN_DATA, Row, read_csv, split_of
from chunav_classifier.training.examples import Examples, Labels

_SLOT = re.compile(r"\{(\w+)\}")
_TYPOS = 0.3


def templates(split: str) -> list[Row]:
    return [row for row in read_csv(OWN_DATA / "written.csv") if split_of(row["text"]) == split]


def fillers() -> dict[tuple[str, str], list[str]]:
    """The words for each slot and language."""
    words = defaultdict(list)
    for row in read_csv(OWN_DATA / "fillers.csv"):
        words[row["slot"], row["language"]].append(row["text"])
    return words


def written(sentences: Iterable[Row]) -> Examples:
    """The sentences, with random words in their slots and now and then a typo."""
    words, chance = fillers(), random.Random(0)

    def fill(row: Row) -> str:
        text = _SLOT.sub(lambda slot: chance.choice(words[slot[1], row["language"]]), row["text"])
        return _mistyped(text, chance) if chance.random() < _TYPOS else text

    return Examples.of([(fill(row), _labels(row)) for row in sentences], "written")


def _mistyped(text: str, chance: random.Random) -> str:
    """With one character dropped, masked or swapped with the next, or two words run together."""
    at = chance.randrange(len(text))
    before, this, after = text[:at], text[at], text[at + 1 :]
    slips = (after, chance.choice("*!") + after, after[:1] + this + after[1:])
    return before + chance.choice((*slips, this + after.replace(" ", "", 1)))


def _labels(row: Row) -> Labels:
    return {
        "hate": int(row["hate"]),
        "identity_hate": int(row["identity_hate"]),
        "fake": 0 if row["kind"] in ("mention", "party_mention", "chat", "anger") else None,
        "target": row["target"] or None,
        "severity": row["severity"] or None,
    }
