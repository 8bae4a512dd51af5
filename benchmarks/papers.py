"""Each paper's method, trained as `chunav train` does on one train split and scored on its dev.

Run `python benchmarks/papers.py DATA`, where DATA is the folder that docs/training.md describes.
"""

import tempfile
from pathlib import Path
from typing import Any

import typer
from accuracy import print_table

from chunav_classifier import load_model
from chunav_classifier.shipped.corpus import labelled
from chunav_classifier.training.metrics import measure
from chunav_classifier.training.options import Options
from chunav_classifier.training.trainer import train_model

BASELINES = ("naive-bayes", "decision-tree", "svm", "logistic-regression", "bilstm", "cnn-bilstm")
CHUNAV = {"heads": ["hate", "target"], "false_alarms": 0.06}
RUNS: list[tuple[str, dict[str, Any]]] = [
    *(("chunav", {"methods": [method], **CHUNAV}) for method in BASELINES),
    ("chunav", {"methods": list(BASELINES[:4]), "vote": "hard", **CHUNAV}),
    ("fauxhate", {"preset": "faux-hate", "heads": ["hate", "fake", "target", "severity"]}),
    ("tanglish", {"preset": "tamil", "heads": ["hate"]}),
    ("dravidiancodemix", {"preset": "tamil", "heads": ["target"]}),
]


def main(data: Path, only: list[str] | None = None) -> None:
    rows = []
    for name, settings in RUNS:
        if only and name not in only:
            continue
        options, dev = Options.of(**settings), labelled(data, name, "dev")
        with tempfile.TemporaryDirectory() as folder:
            train_model(labelled(data, name, "train"), options, Path(folder))
            results = measure(dev, load_model(folder).scores(dev.texts))
        method = " + ".join(options.methods)
        rows += [
            [name, method, r.head, r.f1, r.weighted_f1] for r in results if r.head in options.heads
        ]
    print_table(["Set", "Method", "Head", "Macro F1", "Weighted F1"], rows)


if __name__ == "__main__":
    typer.run(main)
