"""Our own model-labelled examples: sentences whose slots take any community, party or leader."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable

from chunav_classifier.shipped.corpus import OWN_DATA, Row, read_csv, split_of
from chunav_classifier.training.examples import Examples, Labels

_SLOT = re.compile(r"\{(\w+)\}")
_TYPOS = 0.3
_CLAIMS = ("identity", "partisan", "twin", "mention", "negated", "party_mention", "criticism")
_NOT_HATE = {"hate": "0", "identity_hate": "0", "target": "", "severity": ""}


def templates(split: str) -> list[Row]:
    return _own_rows("written.csv", split)


def framed(split: str, count: int) -> list[Row]:
    """Sentences inside others that assert, report or reject them. Only the first kind is hate."""
    claims, chance = defaultdict(list), random.Random(0)
    for row in templates(split):
        if row["kind"] in _CLAIMS and len(row["text"]) < 90 and '"' not in row["text"]:
            claims[row["language"], row["hate"] == "1"].append(row)

    def fill(frame: Row) -> Row:
        asserted = frame["kind"] == "asserts"
        claim = chance.choice(claims[frame["language"], not asserted or chance.random() < 0.7])
        text = frame["text"].replace("{claim}", claim["text"].rstrip(".!।"))
        return claim | frame | {"text": text} | ({} if asserted else _NOT_HATE)

    frames = _own_rows("frames.csv", split)
    shares = [2 if frame["kind"] == "asserts" else 1 for frame in frames]
    return list(map(fill, chance.choices(frames, shares, k=count)))


def _own_rows(file: str, split: str) -> list[Row]:
    return [row for row in read_csv(OWN_DATA / file) if split_of(row["text"]) == split]


def fillers() -> dict[tuple[str, str], list[str]]:
    """The words for each slot and language."""
    words = defaultdict(list)
    for row in read_csv(OWN_DATA / "fillers.csv"):
        words[row["slot"], row["language"]].append(row["text"])
    return words


def written(sentences: Iterable[Row], source: str = "written") -> Examples:
    """The sentences, with random words in their slots and now and then a typo."""
    words, chance = fillers(), random.Random(0)

    def fill(row: Row) -> str:
        text = _SLOT.sub(lambda slot: chance.choice(words[slot[1], row["language"]]), row["text"])
        return _mistyped(text, chance) if chance.random() < _TYPOS else text

    return Examples.of([(fill(row), _labels(row)) for row in sentences], source)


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
