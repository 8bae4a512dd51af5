"""The unlabelled streams of election posts, and those of their posts that are model-labelled."""

from pathlib import Path

from chunav_classifier.cleaning import clean
from chunav_classifier.shipped.corpus import OWN_DATA, read_csv, split_of
from chunav_classifier.training.examples import Examples, Labels

STREAMS = ("loksabha2019", "assembly2022", "tamilnadu2024")


def stream(data: Path, name: str) -> dict[str, str]:
    """Texts by id."""
    return {row["id"]: row["text"] for row in read_csv(data / "streams" / f"{name}.csv")}


def unlabelled(data: Path) -> Examples:
    """The distinct posts that have no label in either split."""
    known = {clean(text) for split in ("train", "dev") for text in stream_labels(data, split).texts}
    distinct = {clean(text): text for name in STREAMS for text in stream(data, name).values()}
    return Examples.of([(text, {}) for key, text in distinct.items() if key not in known], "stream")


def stream_labels(data: Path, split: str) -> Examples:
    """Posts that an earlier model scored high, and a random few. One half means borderline."""
    texts = {key: text for name in STREAMS for key, text in stream(data, name).items()}
    rows = []
    for row in read_csv(OWN_DATA / "stream_labels.csv"):
        if split_of(row["id"]) == split:
            labels: Labels = {
                "hate": float(row["hate"]),
                "identity_hate": int(row["identity_hate"]) if row["identity_hate"] else None,
                "target": row["target"] or None,
                "severity": row["severity"] or None,
            }
            rows.append((texts[row["id"]], labels))
    return Examples.of(rows, "stream_labels")
