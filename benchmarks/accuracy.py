"""The shipped models and their members on the dev splits, as the tables of the model card.

Run `python benchmarks/accuracy.py DATA`, where DATA is the folder that docs/training.md describes.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import typer
from msgspec.structs import replace
from sklearn.metrics import f1_score

from chunav_classifier import Classifier
from chunav_classifier.cleaning import clean, windows
from chunav_classifier.heads import (
    FAKE,
    HATE,
    IDENTITY,
    SEVERITY,
    TARGET,
    Floats,
    Head,
    probabilities,
)
from chunav_classifier.panel import Panel, unsure
from chunav_classifier.shipped.corpus import hatecheck, labelled
from chunav_classifier.shipped.remembered import remembered_panel
from chunav_classifier.shipped.streams import STREAMS, stream, stream_labels
from chunav_classifier.training.calibration import best_cut
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.metrics import measure_head
from chunav_core.language import COVERED, detect_language

MAIN = ("chunav", "fauxhate", "tanglish", "dravidiancodemix", "olid")
SAMPLED = {"thar": 1300, "caste_tamil": 400, "uli_hi": 500, "trac1_hi": 400, "uli_ta": 400}
STREAM_SAMPLE = 600


def print_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    header = list(header)
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in row) + " |")
    print()


def f1(head: Head, examples: Examples, scores: Floats) -> float:
    return measure_head(examples, scores, head).f1


def auc(head: Head, examples: Examples, scores: Floats) -> float:
    return measure_head(examples, scores, head).auc or np.nan


def tuned_f1(average: str, head: Head, examples: Examples, scores: Floats) -> float:
    """At the threshold that is best for these very rows, so a little flattering."""
    truth, given = examples.classes(head), scores[:, head.start]
    return float(f1_score(truth, given > best_cut(given, truth), average=average))


TESTS: list[tuple[str, str, Callable[[Examples, Floats], float]]] = [
    ("CHUNAV hate, macro F1", "chunav", partial(f1, HATE)),
    ("CHUNAV hate, AUC", "chunav", partial(auc, HATE)),
    ("CHUNAV target, macro F1", "chunav", partial(f1, TARGET)),
    ("Faux-Hate hate, weighted F1", "fauxhate", partial(tuned_f1, "weighted", HATE)),
    ("Faux-Hate fake, weighted F1", "fauxhate", partial(tuned_f1, "weighted", FAKE)),
    ("Faux-Hate target, macro F1", "fauxhate", partial(f1, TARGET)),
    ("Faux-Hate severity, macro F1", "fauxhate", partial(f1, SEVERITY)),
    ("Tanglish, macro F1", "tanglish", partial(tuned_f1, "macro", HATE)),
    ("DravidianCodeMix target, macro F1", "dravidiancodemix", partial(f1, TARGET)),
    ("DravidianCodeMix hate, AUC", "dravidiancodemix", partial(auc, HATE)),
    ("OLID hate, AUC", "olid", partial(auc, HATE)),
    ("Uli Hindi hate, AUC", "uli_hi", partial(auc, HATE)),
    ("Uli Tamil hate, AUC", "uli_ta", partial(auc, HATE)),
    ("TRAC Hindi hate, AUC", "trac1_hi", partial(auc, HATE)),
    ("Model-labelled stream posts, AUC", "stream_labels", partial(auc, HATE)),
    ("THAR identity, AUC", "thar", partial(auc, IDENTITY)),
    ("Tamil caste identity, AUC", "caste_tamil", partial(auc, IDENTITY)),
    ("HateCheck English identity, AUC", "hatecheck_en", partial(auc, IDENTITY)),
    ("HateCheck Hindi identity, AUC", "hatecheck_hi", partial(auc, IDENTITY)),
]


def dev_sets(data: Path) -> dict[str, Examples]:
    sets = {name: labelled(data, name, "dev") for name in MAIN}
    sets |= {name: labelled(data, name, "dev").at_most(rows) for name, rows in SAMPLED.items()}
    own = stream_labels(data, "dev")
    sets["stream_labels"] = own.take(own.labels[:, HATE.start] != 0.5)
    for code in ("en", "hi"):
        cases = hatecheck(data, code)
        rows = [(case["text"], {IDENTITY.name: case["label"] == "hateful"}) for case in cases]
        sets[f"hatecheck_{code}"] = Examples.of(rows, code)
    return sets


def contenders(work: Path) -> dict[str, Classifier]:
    ensemble = remembered_panel("ensemble", work)
    full = replace(ensemble.manifest, stages=[])
    panels = {
        "`light`": remembered_panel("light", work),
        "`ensemble`": ensemble,
        "every member": Panel(full, ensemble.members),
    }
    for seat, member in zip(full.seats, ensemble.members, strict=True):
        panels[seat.name] = Panel(replace(full, seats=[seat], blend=seat.alone), [member])
    return {name: Classifier(panel, name) for name, panel in panels.items()}


def cell(
    model: Classifier, test: Callable[..., float], examples: Examples, scores: Floats
) -> object:
    """A dash for a lone member that abstains on most of the set."""
    known = {code for seat in model.panel.manifest.seats for code in seat.languages or COVERED}
    spoken = np.mean([detect_language(text) in known for text in examples.texts])
    return test(examples, scores) if spoken > 0.5 else "-"


def reach(panel: Panel, texts: list[str]) -> Iterator[float]:
    """The share of the texts whose opening goes on from each stage."""
    languages = list(map(detect_language, texts))
    logits = panel.ask([windows(clean(text))[0] for text in texts], languages)
    going = np.ones(len(texts), bool)
    for stage in panel.manifest.stages:
        scores = probabilities(stage.blend(logits[:, : stage.members], languages))
        going &= unsure(scores, languages, stage)
        yield going.mean()


def main(data: Path, work: Path = Path("runs")) -> None:
    sets, models = dev_sets(data), contenders(work)
    scores = {(m, s): models[m].scores(sets[s].texts) for m in models for s in sets}
    rows = [
        [title, *(cell(models[m], test, sets[name], scores[m, name]) for m in models)]
        for title, name, test in TESTS
    ]
    print_table(["Test", *models], rows)

    shipped = list(models)[:2]
    pooled = Examples.join([sets[name] for name in MAIN])
    spoken, truth = np.array(list(map(detect_language, pooled.texts))), pooled.classes(HATE)
    flags = [np.vstack([scores[m, s] for s in MAIN])[:, HATE.start] >= 0.5 for m in shipped]
    groups = {code: spoken == code for code in sorted(COVERED)}
    groups |= {name: pooled.sources == name for name in MAIN}
    covered, rows = np.isin(spoken, list(COVERED)), []
    for name, group in groups.items():
        clean, hate = (group & covered & (truth == n) for n in (0, 1))
        rates = [rate for flag in flags for rate in (1 - flag[clean].mean(), flag[hate].mean())]
        rows.append([name, group.sum(), covered[group].mean(), *rates])
    measures = [f"{m}: {what}" for m in shipped for what in ("clean unflagged", "hate flagged")]
    print_table(["Language or set", "Posts", "Covered", *measures], rows)

    rows = []
    for name in STREAMS:
        posts = Examples.of([(text, {}) for text in stream(data, name).values()], name)
        texts = [t for t in posts.at_most(STREAM_SAMPLE).texts if detect_language(t) in COVERED]
        rates = [np.mean(models[m].scores(texts)[:, HATE.start] >= 0.5) for m in shipped]
        rows.append([name, len(texts), *rates, *reach(models["`ensemble`"].panel, texts)])
    stages = ["Reach the reader", "Reach a base encoder", "Reach the large one"]
    print_table(["Stream", "Posts", *(f"Flagged by {m}" for m in shipped), *stages], rows)


if __name__ == "__main__":
    typer.run(main)
