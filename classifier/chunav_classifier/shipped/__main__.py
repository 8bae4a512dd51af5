"""Rebuilds both shipped models from the data folder. Run it again to resume."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from chunav_classifier.loading import SHIPPED_FOLDER
from chunav_classifier.manifest import Cascade, Manifest, member_path
from chunav_classifier.panel import Panel, ask
from chunav_classifier.shipped.encoders import ENCODERS, train_encoder
from chunav_classifier.shipped.reference import reference
from chunav_classifier.shipped.remembered import Remembered
from chunav_classifier.shipped.students import (
    STUDENTS,
    Lessons,
    fit_student,
    from_labels,
    from_teacher,
)
from chunav_classifier.training.calibration import Calibration
from chunav_classifier.training.progress import report
from chunav_core.language import COVERED

# First-stage scores between these reach the encoders. English, being most of a stream, sets the
# speed; in Hinglish the flag is strict, so much that is hateful scores low.
_LOW = {"en": 0.4, "hi": 0.3, "hi-Latn": 0.12, "ta": 0.3, "ta-Latn": 0.3}
_HIGH = 0.97


def build(
    data: Annotated[Path, typer.Argument(help="The folder with labelled/ and streams/.")],
    work: Annotated[Path, typer.Option(help="For checkpoints.")] = Path("runs"),
    output: Annotated[Path, typer.Option(help="For the models.")] = SHIPPED_FOLDER,
) -> None:
    """Train the encoders, distil `light` from their vote, and calibrate both models."""
    for folder in (work, output):
        folder.mkdir(parents=True, exist_ok=True)
    calibration = reference(data)
    for name, recipe in ENCODERS.items():
        train_encoder(recipe, data, work / f"{name}.pt").save(member_path(work, name))

    lessons = [from_labels(data)]
    _fit_students(lessons, work)
    teacher = _calibrated("teacher", [*STUDENTS, *ENCODERS], calibration, work)
    _fit_students([*lessons, from_teacher(data, teacher)], work)

    light = _calibrated("light", list(STUDENTS), calibration, work).manifest
    ensemble = _calibrated("ensemble", [*STUDENTS, *ENCODERS], calibration, work).manifest
    for seat in ensemble.seats:
        shutil.copy(member_path(work, seat.name), output)
    light.write(output / "light.json")
    assert light.blend
    cascade = Cascade(len(STUDENTS), light.blend, _LOW, _HIGH)
    replace(ensemble, cascade=cascade).write(output / "ensemble.json")


def _fit_students(lessons: list[Lessons], work: Path) -> None:
    for name, importance in STUDENTS.items():
        report(f"fitting {name}")
        fit_student(importance, lessons, member_path(work, name))


def _calibrated(model: str, names: Sequence[str], calibration: Calibration, work: Path) -> Panel:
    report(f"calibrating {model}")
    members = [Remembered(member_path(work, name), work) for name in names]
    languages = [ENCODERS[name].languages if name in ENCODERS else None for name in names]
    logits = ask(members, languages, calibration.examples.texts, calibration.languages)
    seats = [
        replace(calibration.seat(name, logits[:, n]), languages=languages[n])
        for n, name in enumerate(names)
    ]
    blend = calibration.blend(logits)
    return Panel(Manifest(name=model, languages=sorted(COVERED), seats=seats, blend=blend), members)


if __name__ == "__main__":
    typer.run(build)
