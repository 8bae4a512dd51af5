"""Rebuild the table behind `detect_language`: python scripts/build_language_table.py DATA_FOLDER

Reads DATA_FOLDER/labelled/*/train.csv.gz and DATA_FOLDER/streams. Needs scikit-learn.
"""

import csv
import gzip
import json
import random
import sys
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.sparse import vstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from chunav_core.language import TABLE_PATH, feature, main_script, plain_words, split_tokens

# script -> language -> the sets whose posts in that script are mostly in that language
SETS = {
    "en": {
        "en": ["trac1_en", "uli_en", "olid", "dynahate", "hatemoji"],
        "hi-Latn": ["fauxhate", "thar", "trac1_hi"],
        "ta-Latn": ["tanglish", "dravidiancodemix", "caste_tamil"],
    },
    "hi": {"hi": ["chunav", "thar", "trac1_hi", "uli_hi", "counterspeech_hi"], "ne": ["nehate"]},
}
STREAMS = ["loksabha2019", "assembly2022", "tamilnadu2024"]
POSTS_PER_SET = 6000
WORDS = {"en": 5000, "hi": 1500}
ENDINGS = {"en": 1500, "hi": 600}
COMMON_WORDS_PER_LANGUAGE = 200
MARKER_MAX_SHARE = 0.0005  # of any learnt language's posts
# Log-odds off the bias of languages that are rarer in election streams than in the sets.
RARITY = {"ne": 1.2, "ta-Latn": 0.7}
SCALE = 10  # weights are stored as whole tenths

Posts = list[list[str]]


def read_posts(path: Path, script: str) -> Posts:
    """The words of a seeded sample of the file's distinct posts, where they are in the script."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        texts = sorted({row["text"] for row in csv.DictReader(file)})
    posts = []
    for text in random.Random(0).sample(texts, min(len(texts), POSTS_PER_SET)):
        words = [word for token in split_tokens(text) for word in plain_words(token)]
        if words and main_script([its_script for its_script, _ in words]) == script:
            posts.append([word for its_script, word in words if its_script == script])
    return posts


def most_used(posts: Iterable[Iterable[str]], count: int) -> set[str]:
    uses = Counter(word for post in posts for word in sorted(set(post)))
    return {word for word, _ in uses.most_common(count)}


def endings(words: Iterable[str]) -> list[str]:
    return ["-" + word[-length:] for word in words for length in (2, 3, 4)]


def learn_weights(
    script: str, posts: dict[str, Posts], unlabelled: Posts
) -> dict[str, dict[str, int]]:
    """Each language's weights against the script's usual language, by logistic regression."""
    labels = np.array([language for language, group in posts.items() for _ in group])
    every = [post for group in posts.values() for post in group] + unlabelled
    known = most_used(every, WORDS[script])
    known |= most_used((endings(set(post) - known) for post in every), ENDINGS[script])
    vectoriser = CountVectorizer(
        analyzer=lambda post: [feature(word, known) for word in post], vocabulary=sorted(known)
    )
    # The opening words of each post stand in for short posts.
    whole, openings = vectoriser.transform(every), vectoriser.transform(p[:5] for p in every)

    # Sets are not pure (Hinglish ones hold English posts), so a stiff model relabels them first.
    model = LogisticRegression(C=0.1, max_iter=200)
    model.fit(whole[: len(labels)], labels)
    guesses = model.predict(whole)
    trusted = model.predict_proba(whole).max(axis=1) > 0.8
    trusted[: len(labels)] = guesses[: len(labels)] == labels
    short = trusted & (model.predict(openings) == guesses)
    model = LogisticRegression(C=1, max_iter=300)
    model.fit(vstack([whole[trusted], openings[short]]), np.r_[guesses[trusted], guesses[short]])

    rows = np.c_[model.coef_, model.intercept_]
    if len(rows) == 1:
        rows = np.r_[np.zeros_like(rows), rows]
    by_language = dict(zip(model.classes_, rows, strict=True))
    usual = by_language.pop(script)
    for language, row in by_language.items():
        row[-1] -= RARITY.get(language, 0)
    return {
        language: {
            name: round(weight * SCALE)
            for name, weight in zip([*sorted(known), "*"], row - usual, strict=True)
        }
        for language, row in by_language.items()
    }


def overused(posts: Posts) -> set[str]:
    """The words and endings that these posts use too often to mark another language."""
    uses = Counter(name for post in posts for name in {*post, *endings(post)})
    return {name for name, count in uses.items() if count > max(2, MARKER_MAX_SHARE * len(posts))}


def main(data: Path) -> None:
    lists = tomllib.loads(Path(__file__).with_name("language_words.toml").read_text("utf-8"))
    weights, common, taken = {}, set[str](), set[str]()
    for script, languages in SETS.items():
        posts = {
            language: [
                post
                for name in names
                for post in read_posts(data / "labelled" / name / "train.csv.gz", script)
            ]
            for language, names in languages.items()
        }
        streams = [p for s in STREAMS for p in read_posts(data / "streams" / f"{s}.csv", script)]
        weights[script] = learn_weights(script, posts, streams)
        for group in posts.values():
            common |= most_used(group, COMMON_WORDS_PER_LANGUAGE)
            taken |= overused(group)
    markers: dict[str, dict[str, list[str]]] = {script: {} for script in lists}
    for script, languages in lists.items():
        for language, words in languages.items():
            listed = set(unicodedata.normalize("NFD", words).split())
            markers[script][language] = sorted(listed - taken)
            common -= listed
    table = {"weights": weights, "markers": markers, "common": sorted(common)}
    TABLE_PATH.write_text(
        json.dumps(table, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
