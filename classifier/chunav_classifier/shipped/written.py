"""Our own model-labelled examples: sentences whose slots take any community, party or leader."""

import random
import re
import zlib
from collections import defaultdict
from pathlib import Path

from chunav_classifier.shipped.corpus import Row, read_csv
from chunav_classifier.training.examples import Examples, Labels

_FOLDER = Path(__file__).parents[1] / "data"
_SLOT = re.compile(r"\{(\w+)\}")


def templates(split: str) -> list[Row]:
    """One sentence in six is kept for "dev", with every filling of it."""
    rows = read_csv(_FOLDER / "written.csv")
    return [row for row in rows if (zlib.crc32(row["text"].encode()) % 6 == 0) == (split == "dev")]


def fillers() -> dict[tuple[str, str], list[str]]:
    """The words for each slot and language."""
    words = defaultdict(list)
    for row in read_csv(_FOLDER / "fillers.csv"):
        words[row["slot"], row["language"]].append(row["text"])
    return words


def written(split: str, fillings: int) -> Examples:
    """Each sentence with up to so many random fillings of its slots."""
    words, choose = fillers(), random.Random(0).choice

    def fill(row: Row) -> str:
        return _SLOT.sub(lambda slot: choose(words[slot[1], row["language"]]), row["text"])

    rows = {fill(row): _labels(row) for row in templates(split) for _ in range(fillings)}
    return Examples.of(rows.items(), "written")


def _labels(row: Row) -> Labels:
    return {
        "hate": int(row["hate"]),
        "identity_hate": int(row["identity_hate"]),
        "fake": 0 if row["kind"] in ("mention", "party_mention", "chat", "anger") else None,
        "target": row["target"] or None,
        "severity": row["severity"] or None,
    }
