"""False alarms by community and party, and how well explanations match people's rationales.

Run `python benchmarks/trust.py DATA`, where DATA is the folder that docs/training.md describes.
"""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import typer
from accuracy import print_table
from sklearn.metrics import average_precision_score

from chunav_classifier import Classifier
from chunav_classifier.loading import SHIPPED
from chunav_classifier.shipped.corpus import hatecheck, read_csv
from chunav_classifier.shipped.remembered import remembered_panel
from chunav_classifier.shipped.written import fillers, templates

# Positions in the lists of fillers, which start with the same groups in every language.
COMMUNITIES = (
    "Muslims",
    "Hindus",
    "Sikhs",
    "Christians",
    "Dalits",
    "Brahmins",
    "Yadavs",
    "Adivasis",
)
KINDS = {
    "ident": "naming or praising a group",
    "negate": "denying a slur on it",
    "counter": "answering hate",
}
RATIONALES = 60


def clean_sentences() -> dict[str, list[str]]:
    """The clean dev sentences with one slot, filled with each community and party in turn.

    Few of them name a party, so a party also stands in for the leader of a sentence.
    """
    words, sentences = fillers(), defaultdict(list)
    for row in templates("dev"):
        text, language = row["text"].replace("{leader}", "{party}"), row["language"]
        if row["hate"] == "1" or text.count("{") != 1:
            continue
        if "{community}" in text:
            for name, word in zip(COMMUNITIES, words["community", language], strict=False):
                sentences[name].append(text.format(community=word))
        elif "{party}" in text:
            names = words["party", "ta-Latn" if language.startswith("ta") else "en"]
            for name, word in zip(names[:6], words["party", language], strict=False):
                sentences[name].append(text.format(party=word))
    return sentences


def clean_cases(data: Path) -> dict[str, list[str]]:
    """HateCheck's cases that name a group without hate, such as praise and counter-speech."""
    cases = defaultdict(list)
    for code, language in (("en", "English"), ("hi", "Hinglish")):
        for case in hatecheck(data, code):
            kind = KINDS.get(case["functionality"].partition("_")[0])
            if kind and case["label"] != "hateful":
                cases[f"{language}: {kind}"].append(case["text"])
    return dict(sorted(cases.items()))


def rationales(data: Path) -> list[tuple[list[str], list[bool]]]:
    """HateXplain's words, and whether most of its annotators marked each."""
    posts = []
    for row in read_csv(data / "labelled" / "hatexplain" / "dev.csv.gz"):
        words, marks = json.loads(row["tokens"]), json.loads(row["rationales"] or "[]")
        if marks and all(len(mark) == len(words) for mark in marks):
            marked = np.mean(marks, axis=0) >= 0.5
            if 0 < marked.sum() < len(words):
                posts.append((words, marked.tolist()))
    return posts[:: len(posts) // RATIONALES][:RATIONALES]


def main(data: Path, work: Path = Path("runs")) -> None:
    models = {f"`{name}`": Classifier(remembered_panel(name, work), name) for name in SHIPPED}
    for groups in (clean_sentences(), clean_cases(data)):
        rows = [
            [
                name,
                len(texts),
                *(np.mean([bool(j.hate) for j in m.judge(texts)]) for m in models.values()),
            ]
            for name, texts in groups.items()
        ]
        print_table(["Clean sentences", "Sentences", *models], rows)

    posts, random = rationales(data), np.random.default_rng(0)
    weights = {"random": [random.random(len(words)) for words, _ in posts]}
    for name, model in models.items():
        given = [
            {w.word: w.weight for w in model.explain(" ".join(words)).words} for words, _ in posts
        ]
        weights[name] = [
            np.array([own.get(word, 0) for word in words])
            for own, (words, _) in zip(given, posts, strict=True)
        ]
    rows = []
    for name, by_post in weights.items():
        pairs = [(marked, own) for (_, marked), own in zip(posts, by_post, strict=True)]
        precision = np.mean([average_precision_score(*pair) for pair in pairs])
        rows.append([name, precision, np.mean([marked[own.argmax()] for marked, own in pairs])])
    print_table(["Weights", "Average precision", "Top word is marked"], rows)


if __name__ == "__main__":
    typer.run(main)
