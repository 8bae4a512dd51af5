"""Rebuilds both shipped models from the data folder. Run it again to resume."""

import dataclasses
import shutil
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from chunav_classifier.loading import SHIPPED_FOLDER
from chunav_classifier.manifest import Manifest, Stage, member_path
from chunav_classifier.panel import ask
from chunav_classifier.shipped.encoders import BASE_ENCODERS, ENCODERS, train_encoder, training_sets
from chunav_classifier.shipped.reader import READER, train_reader
from chunav_classifier.shipped.reference import LATE_FALSE_ALARMS, reference
from chunav_classifier.shipped.remembered import Remembered
from chunav_classifier.shipped.students import STUDENTS, fit_student, lessons
from chunav_classifier.training.calibration import Calibration
from chunav_classifier.training.progress import report
from chunav_core.language import COVERED

_LANGUAGES = (
    {name: student.languages for name, student in STUDENTS.items()}
    | {READER: None}
    | {name: recipe.languages for name, recipe in ENCODERS.items()}
)
_LIGHT = len(STUDENTS) + 1
_BASE = _LIGHT + len(BASE_ENCODERS)
# After so many members, the scores that go on to the next ones. These set the speed: above all
# English, being most of a stream, and the large encoder, which costs as much as three others.
_UNSURE = {
    len(STUDENTS): dict.fromkeys(sorted(COVERED), (0.1, 1.0)) | {"en": (0.3, 1.0)},
    _LIGHT: {
        "en": (0.39, 0.92),
        "hi": (0.12, 0.97),
        "hi-Latn": (0.08, 0.97),
        "ta": (0.25, 0.97),
        "ta-Latn": (0.1, 0.97),
    },
    _BASE: {"hi": (0.25, 0.85), "hi-Latn": (0.35, 0.65)},
}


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
    train_reader(taught, work)
    assemble(reference(data), work, output)


def assemble(calibration: Calibration, work: Path, output: Path) -> None:
    """`light` is the first members of `ensemble`, with the same stages."""
    report("calibrating")
    files = [member_path(work, name) for name in _LANGUAGES]
    members, texts = [Remembered(file, work) for file in files], calibration.examples.texts
    logits = ask(members, list(_LANGUAGES.values()), texts, calibration.languages)
    seats = [
        replace(calibration.seat(name, logits[:, n]), languages=languages)
        for n, (name, languages) in enumerate(_LANGUAGES.items())
    ]
    late = dataclasses.replace(calibration, false_alarms=LATE_FALSE_ALARMS)
    blends = {
        count: (late if count == _BASE else calibration).blend(logits[:, :count])
        for count in (*_UNSURE, len(seats))
    }
    for name, count in (("light", _LIGHT), ("ensemble", len(seats))):
        Manifest(
            name=name,
            languages=sorted(COVERED),
            seats=seats[:count],
            blend=blends[count],
            stages=[Stage(n, blends[n], bands) for n, bands in _UNSURE.items() if n < count],
        ).write(output / f"{name}.json")
    for file in files:
        shutil.copy(file, output)


if __name__ == "__main__":
    typer.run(build)
