"""Rebuilds the shipped models from the data folder."""

from pathlib import Path

import numpy as np
import typer

from chunav_classifier.loading import SHIPPED_FOLDER
from chunav_classifier.manifest import Manifest, member_path
from chunav_classifier.members import load_member
from chunav_classifier.shipped.corpus import READERS, labelled
from chunav_classifier.shipped.reference import reference
from chunav_classifier.shipped.written import written
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.linear import fit_ngrams
from chunav_core.language import COVERED

_IMPORTANCE = {"chunav": 2.5, "fauxhate": 2, "tanglish": 2, "thar": 1.5, "olid": 1.5}


def build(data: Path, output: Path = SHIPPED_FOLDER) -> None:
    sets = [labelled(data, name, "train") for name in READERS]
    examples = Examples.join([*sets, written("train", fillings=6)]).cleaned()
    importance = np.array([[_IMPORTANCE.get(name, 0.7)] for name in examples.sources])
    fit_ngrams(examples, member_path(output, "ngrams"), importance, bits=17, penalty=1)
    calibration = reference(data)
    logits = load_member(member_path(output, "ngrams")).logits(calibration.examples.texts)
    seat = calibration.seat("ngrams", logits)
    manifest = Manifest(name="light", languages=sorted(COVERED), seats=[seat], blend=seat.alone)
    manifest.write(output / "light.json")


if __name__ == "__main__":
    typer.run(build)
