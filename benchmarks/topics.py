"""Topic quality beside plain gensim, and how soon a planted narrative shows.

    python benchmarks/topics.py --corpus train.csv.gz dev.csv.gz --stream posts.csv

Each `--corpus` is the files of one set of posts. A `--stream` is also replayed in time order.
"""

import argparse
import csv
import gzip
import random
import time
from pathlib import Path

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import LdaModel

from chunav_core.campaign import load_campaign
from chunav_core.terms import terms
from chunav_core.text import WORD, prose
from chunav_stream.topics.keeper import EARLIER, SAMPLE
from chunav_stream.topics.learning import distinct_posts, learn
from chunav_stream.topics.model import TopicModel
from chunav_stream.topics.sweep import coherences, shared_words

SETTINGS = load_campaign(None).topics
BATCH, PLANTED = 500, 15  # posts to an update, and those of the narrative among them
NARRATIVE = "ink marker erasable finger wipes chemical lemon bogus twice rubbed स्याही उंगली"


def read(*paths: Path) -> list[str]:
    rows: list[dict[str, str]] = []
    for path in paths:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            rows += csv.DictReader(file)
    return [row["text"] for row in sorted(rows, key=lambda row: row.get("created_at", ""))]


def plain_gensim(texts: list[str], seed: int) -> list[list[str]]:
    """With our stop words, and the paper's settings."""
    posts = [list(filter(None, post)) for post in distinct_posts(texts)]
    words = Dictionary(posts)
    words.filter_extremes(no_below=2)
    corpus = [words.doc2bow(post) for post in posts]
    lda = LdaModel(corpus, SETTINGS.count, words, passes=10, alpha="auto", random_state=seed)
    return [[word for word, _ in lda.show_topic(k, 50)] for k in range(SETTINGS.count)]


def quality(name: str, texts: list[str], seeds: int) -> None:
    sample = random.Random(0).sample(texts, min(SAMPLE, len(texts)))
    start = time.process_time()
    model = learn(TopicModel(), sample, SETTINGS)
    assert model
    middle = time.process_time()
    plain = [plain_gensim(sample, seed) for seed in range(seeds)]
    seconds = [middle - start] + [(time.process_time() - middle) / seeds] * seeds
    models = [list(model.top_words.values()), *plain]
    # Neither side's own tokens: every word of the distinct posts, with our phrases taken apart.
    posts = [WORD.findall(text) for text in dict.fromkeys(prose(t).casefold() for t in texts)]
    split = [[list(dict.fromkeys("_".join(t).split("_"))) for t in topics] for topics in models]
    scores = [coherences(split, posts, measure) for measure in ("c_v", "c_npmi")]
    for n, (topics, c_v, npmi) in enumerate(zip(models, *scores, strict=True)):
        print(
            f"{name:16} {'gensim' if n else 'ours':6} topics {len(topics)}  c_v {c_v:.3f}  "
            f"NPMI {npmi:.3f}  shared {shared_words(topics)}  CPU {seconds[n]:.1f} s"
        )


def replay(name: str, texts: list[str]) -> None:
    """From the middle on, 3% of posts are five of the narrative's words amid real ones."""
    chooser, narrative = random.Random(0), NARRATIVE.split()

    def planted() -> str:
        return " ".join(chooser.sample(narrative, 5) + terms(chooser.choice(texts))[:4])

    batches = [texts[n : n + BATCH] for n in range(0, len(texts), BATCH)]
    model, seen, middle, showing = TopicModel(), list[str](), len(batches) // 2, []
    for n, batch in enumerate(batches):
        batch += [planted() for _ in range(PLANTED * (n >= middle))]
        model = learn(model, batch, SETTINGS, seen[: -EARLIER - 1 : -1]) or model
        seen += batch
        tops = {id: "_".join(words[:10]).split("_") for id, words in model.top_words.items()}
        showing.append([id for id, top in tops.items() if len({*top} & {*narrative}) >= 5])
    after = next((n + 1 for n, ids in enumerate(showing[middle:]) if ids), None)
    found = np.isin(model.assign([planted() for _ in range(200)]), showing[-1]).mean()
    print(
        f"{name:16} narrative after {after} update(s), ids {sorted(set().union(*showing))}, "
        f"has {found:.0%} of its posts; {model.next_id - 1} ids in {len(batches)} updates"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, nargs="+", action="append", default=[])
    parser.add_argument("--stream", type=Path, nargs="+", default=[])
    parser.add_argument("--seeds", type=int, default=3, help="runs of plain gensim")
    arguments = parser.parse_args()
    for paths in [*arguments.corpus, *([path] for path in arguments.stream)]:
        quality(paths[0].stem, read(*paths), arguments.seeds)
    for path in arguments.stream:
        replay(path.stem, read(path))
