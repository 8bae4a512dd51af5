"""Rebuilds both shipped models from the data folder. Run it again to resume."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from chunav_classifier.loading import SHIPPED_FOLDER
from chunav_classifier.manifest import Cascade, Manifest, member_path
from chunav_classifier.panel import ask
from chunav_classifier.shipped.encoders import ENCODERS, train_encoder, training_sets
from chunav_classifier.shipped.reference import reference
from chunav_classifier.shipped.remembered import Remembered
from chunav_classifier.shipped.students import STUDENTS, fit_student, lessons
from chunav_classifier.training.calibration import Calibration
from chunav_classifier.training.progress import report
from chunav_core.language import COVERED

# First-stage scores between these reach the encoders. English, being most of a stream, sets the
# speed; the others are low enough that the cascade changes almost no flag.
_LOW = {"en": 0.3, "hi": 0.1, "hi-Latn": 0.06, "ta": 0.15, "ta-Latn": 0.06}
_HIGH = 0.99


def build(
    data: Annotated[Path, typer.Argument(help="The folder with labelled/ and streams/.")],
    work: Annotated[Path, typer.Option(help="For checkpoints.")] = Path("runs"),
    output: Annotated[Path, typer.Option(help="For the models.")] = SHIPPED_FOLDER,
) -> None:
    """Train the encoders, distil `light` from them, and calibrate both models."""
    for folder in (work, output):
        folder.mkdir(parents=True, exist_ok=True)
    sets = training_sets(data)
    for name in ENCODERS:
        train_encoder(name, sets, work)
    taught = lessons(data, work)
    for name, student in STUDENTS.items():
        report(f"fitting {name}")
        fit_student(student, taught, member_path(work, name))
    assemble(reference(data), work, output)


def assemble(calibration: Calibration, work: Path, output: Path) -> None:
    light = _calibrated("light", list(STUDENTS), calibration, work)
    ensemble = _calibrated("ensemble", [*STUDENTS, *ENCODERS], calibration, work)
    for seat in ensemble.seats:
        shutil.copy(member_path(work, seat.name), output)
    light.write(output / "light.json")
    assert light.blend
    cascade = Cascade(len(STUDENTS), light.blend, _LOW, _HIGH)
    replace(ensemble, cascade=cascade).write(output / "ensemble.json")


def _calibrated(model: str, names: Sequence[str], calibration: Calibration, work: Path) -> Manifest:
    report(f"calibrating {model}")
    members = [Remembered(member_path(work, name), work) for name in names]
    languages = [(STUDENTS | ENCODERS)[name].languages for name in names]
    logits = ask(members, languages, calibration.examples.texts, calibration.languages)
    seats = [
        replace(calibration.seat(name, logits[:, n]), languages=languages[n])
        for n, name in enumerate(names)
    ]
    blend = calibration.blend(logits)
    return Manifest(name=model, languages=sorted(COVERED), seats=seats, blend=blend)


if __name__ == "__main__":
    typer.run(build)
