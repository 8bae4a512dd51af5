"""Our own model-labelled examples: sentences whose slots take any community, party or leader."""

import random
import re
from collections import defaultdict

from chunav_classifier.shipped.corpus import OWN_DATA, Row, read_csv, split_of
from chunav_classifier.training.examples import Examples, Labels

_SLOT = re.compile(r"\{(\w+)\}")


def templates(split: str) -> list[Row]:
    return [row for row in read_csv(OWN_DATA / "written.csv") if split_of(row["text"]) == split]


def fillers() -> dict[tuple[str, str], list[str]]:
    """The words for each slot and language."""
    words = defaultdict(list)
    for row in read_csv(OWN_DATA / "fillers.csv"):
        words[row["slot"], row["language"]].append(row["text"])
    return words


def written(split: str, fillings: int, language: str | None = None) -> Examples:
    """Each sentence with up to so many random fillings of its slots."""
    words, choose = fillers(), random.Random(0).choice

    def fill(row: Row) -> str:
        return _SLOT.sub(lambda slot: choose(words[slot[1], row["language"]]), row["text"])

    chosen = [row for row in templates(split) if language in (None, row["language"])]
    rows = {fill(row): _labels(row) for row in chosen for _ in range(fillings)}
    return Examples.of(rows.items(), "written")


def _labels(row: Row) -> Labels:
    return {
        "hate": int(row["hate"]),
        "identity_hate": int(row["identity_hate"]),
        "fake": 0 if row["kind"] in ("mention", "party_mention", "chat", "anger") else None,
        "target": row["target"] or None,
        "severity": row["severity"] or None,
    }
