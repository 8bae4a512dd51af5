"""What 8-bit arithmetic costs `ensemble`, against the torch encoders that a GPU runs.

Run `python benchmarks/rounding.py DATA`, where DATA is the folder that docs/training.md describes.
"""

from pathlib import Path
from unittest.mock import patch

import numpy as np
import typer
from accuracy import TESTS, print_table

from chunav_classifier import load_model, members
from chunav_classifier.heads import HATE, decide
from chunav_classifier.shipped.corpus import labelled
from chunav_classifier.shipped.streams import STREAMS, stream
from chunav_classifier.training.examples import Examples

STREAM_SAMPLE = 3000


def main(data: Path) -> None:
    models = []
    for gpu in (False, True):  # without one, torch runs on the CPU
        with patch.object(members, "has_gpu", return_value=gpu):
            models.append(load_model("ensemble"))
    posts = Examples.of(((t, {}) for name in STREAMS for t in stream(data, name).values()), "")
    sets = {name: labelled(data, name, "dev") for name in ("chunav", "fauxhate", "tanglish")}
    sets["streams"] = posts.at_most(STREAM_SAMPLE)
    scores = {name: [model.scores(own.texts) for model in models] for name, own in sets.items()}
    alike = {name: np.equal(*(decide(s, HATE) for s in both)) for name, both in scores.items()}
    rows = ([name, len(same), int((~same).sum()), same.mean()] for name, same in alike.items())
    print_table(["Set", "Posts", "Flags that differ", "Alike"], rows)
    print_table(
        ["Test", "int8", "torch"],
        (
            [title, *(test(sets[name], given) for given in scores[name])]
            for title, name, test in TESTS
            if name in sets
        ),
    )


if __name__ == "__main__":
    typer.run(main)
