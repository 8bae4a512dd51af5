"""The public data sets, with each one's labels put in our vocabulary."""

import csv
import gzip
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from chunav_classifier.romanise import romanise
from chunav_classifier.training.examples import Examples, Labels
from chunav_core.errors import ChunavError
from chunav_core.language import detect_language

OWN_DATA = Path(__file__).parents[1] / "data"
Row = dict[str, str]
_TARGETS = {
    "individual": "individual",
    "organization": "organization",
    "community": "community",
    "religion": "community",
    "group": "community",
}
_DEVANAGARI = ("chunav", "thar", "uli_hi", "counterspeech_hi")
_CLEAN: Labels = {"hate": 0, "identity_hate": 0}


def _election(row: Row) -> Labels:
    target = _TARGETS.get(row["target"])
    partisan = row["hate"] == "0" or target in ("individual", "organization")
    return {"hate": int(row["hate"]), "identity_hate": 0 if partisan else None, "target": target}


def _fauxhate(row: Row) -> Labels:
    return {
        "hate": int(row["hate"]),
        # Its commonest "organization" is a religious one, so those rows could be either.
        "identity_hate": {"religion": 1, "organization": None}.get(row["target"], 0),
        "fake": int(row["fake"]),
        "target": _TARGETS.get(row["target"]),
        "severity": row["severity"] or None,
    }


def _offensive(row: Row) -> Labels:
    if row["label"] == "not_tamil":
        return {}
    if row["label"] == "not_offensive":
        return _CLEAN
    aim = row["label"].removeprefix("offensive_")
    return {"hate": 1, "target": "other" if aim == "other" else _TARGETS.get(aim)}


def _olid(row: Row) -> Labels:
    if row["label"] == "not_offensive":
        return _CLEAN
    return {
        "hate": 1,
        "identity_hate": None if row["target"] == "group" else 0,
        "target": _TARGETS.get(row["target"], "other"),
    }


def _identity(row: Row) -> Labels:
    """A negative in these sets may still be abusive in the broad sense."""
    if row["label"].startswith("not_"):
        return {"hate": 0.2, "identity_hate": 0}
    return {"hate": 1, "identity_hate": 1}


def _aggression(row: Row) -> Labels:
    return {"hate": {"none": 0, "covert": 0.55, "overt": 1}[row["aggression"]]}


def _uli(row: Row) -> Labels:
    gendered, directed, explicit = (float(row[question] or 0.5) for question in ("q1", "q2", "q3"))
    return {"hate": 0.2 * gendered + 0.2 * directed + 0.6 * explicit}


def _hatexplain(row: Row) -> Labels:
    identity = {"normal": 0, "hatespeech": 1}.get(row["label"])
    return {"hate": row["label"] != "normal", "identity_hate": identity}


READERS: dict[str, Callable[[Row], Labels]] = {
    "chunav": _election,
    "nehate": _election,
    "fauxhate": _fauxhate,
    "tanglish": _offensive,
    "dravidiancodemix": _offensive,
    "caste_tamil": _identity,
    "thar": _identity,
    "trac1_hi": _aggression,
    "trac1_en": _aggression,
    "uli_hi": _uli,
    "uli_ta": _uli,
    "uli_en": _uli,
    "counterspeech_hi": lambda row: _CLEAN,
    "olid": _olid,
    "dynahate": _identity,
    "hatexplain": _hatexplain,
}


def read_csv(path: Path) -> list[Row]:
    if not path.is_file():
        raise ChunavError(f"{path} is missing; docs/training.md describes the data folder.")
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def split_of(key: str) -> str:
    """Keeps one in six of our own examples for "dev"."""
    return "train" if zlib.crc32(key.encode()) % 6 else "dev"


def labelled(data: Path, name: str, split: str) -> Examples:
    """One split of one set, with its texts as published."""
    rows = read_csv(data / "labelled" / name / f"{split}.csv.gz")
    pairs = ((row["text"], READERS[name](row)) for row in rows)
    return Examples.of(((text, labels) for text, labels in pairs if labels), name)


def romanised(data: Path) -> Examples:
    """The Devanagari train rows in Latin letters, to teach Hinglish the same words."""
    hindi = Examples.join([labelled(data, name, "train") for name in _DEVANAGARI]).cleaned()
    hindi = hindi.take([detect_language(text) == "hi" for text in hindi.texts])
    return replace(hindi, texts=[romanise(text).replace("aa", "a") for text in hindi.texts])


def hatecheck(data: Path, language: str) -> list[Row]:
    """Test cases by function and target, in "en" or "hi". Never for training or calibration."""
    return read_csv(data / "diagnostic" / f"hatecheck_{language}" / "dev.csv.gz")
