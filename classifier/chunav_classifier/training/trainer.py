"""From a user's labelled texts to a model folder."""

import hashlib
import re
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from chunav_classifier.classifier import Classifier
from chunav_classifier.cleaning import windows
from chunav_classifier.heads import HATE, HEADS
from chunav_classifier.loading import load_manifest
from chunav_classifier.manifest import MANIFEST_NAME, Manifest, member_path
from chunav_classifier.members import load_member
from chunav_classifier.training.augmentation import augment
from chunav_classifier.training.calibration import Calibration
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.methods import train_encoder, train_method
from chunav_classifier.training.metrics import Result, measure
from chunav_classifier.training.options import Options
from chunav_classifier.training.progress import report
from chunav_classifier.training.splits import assign_folds
from chunav_classifier.votes import ANY_LANGUAGE
from chunav_core.errors import ChunavError
from chunav_core.language import detect_language

FEWEST_TEXTS = 30
_SCRATCH = ".chunav-checkpoints"
_VALIDATION_FOLDS = 7
_COVERING_SHARE = 0.02  # of the training rows, for a language to count as covered


def train_model(
    examples: Examples, options: Options, folder: Path, validation: Examples | None = None
) -> list[Result]:
    """Write a model to the folder, and return its results on the validation rows.

    Those rows, a seventh of the examples unless given, also calibrate the vote. Run again after an
    interruption, it takes up the checkpoints in the folder.
    """
    examples = _teachable(examples, options)
    if validation is None:
        held = assign_folds(examples, _VALIDATION_FOLDS, options.seed) == 0
        examples, validation = examples.take(~held), examples.take(held)
    held_texts = validation.cleaned().texts
    training = examples.cleaned().without(held_texts)
    heads = training.heads()
    if len(training) < FEWEST_TEXTS // 2 or not heads:
        raise ChunavError("too few rows of each class are left once validation rows are set aside")
    training, validation = training.only(*heads), validation.only(*heads)
    if lacking := [head.name for head in heads if not validation.known(head).any()]:
        raise ChunavError(f"the validation rows have no {lacking[0]} label")
    training = augment(training, options).without(held_texts)
    report(f"training on {len(training)} rows, validating on {len(validation)}")
    names = _train_members(training, options, folder)

    report("calibrating the vote")
    false_alarms = {HATE.name: {ANY_LANGUAGE: options.false_alarms}} if options.false_alarms else {}
    calibration = Calibration(
        validation, list(map(detect_language, validation.texts)), false_alarms
    )
    openings = [windows(text)[0] for text in held_texts]
    logits = np.stack([load_member(member_path(folder, n)).logits(openings) for n in names], axis=1)
    spoken = Counter(map(detect_language, examples.texts))
    del spoken["und"]
    Manifest(
        name="custom",
        languages=sorted(
            code for code, n in spoken.items() if n >= _COVERING_SHARE * len(examples)
        ),
        seats=[calibration.seat(name, logits[:, n]) for n, name in enumerate(names)],
        blend=calibration.blend(logits) if options.vote == "soft" else None,
        borrowed=[head.name for head in HEADS if head not in heads],
    ).write(folder / MANIFEST_NAME)
    shutil.rmtree(folder / _SCRATCH)
    return measure(validation, _load(folder).scores(validation.texts))


def cross_validate(
    examples: Examples, options: Options, folds: int, folder: Path
) -> dict[str, list[Result]]:
    """Each fold's results from a model that never saw it, then those of "all" together."""
    examples = _teachable(examples, options)
    fold_of, scores = assign_folds(examples, folds, options.seed), np.zeros(examples.labels.shape)
    scratch = folder / _SCRATCH / f"{folds}-folds-{_digest(options, examples.digest())}"
    results = {}
    for fold in range(folds):
        report(f"fold {fold + 1} of {folds}")
        held, own = examples.take(fold_of == fold), scratch / str(fold + 1)
        if not (own / MANIFEST_NAME).exists():
            train_model(examples.take(fold_of != fold), options, own)
        scores[fold_of == fold] = _load(own).scores(held.texts)
        results[f"fold {fold + 1}"] = measure(held, scores[fold_of == fold])
    return results | {"all": measure(examples, scores)}


def _teachable(examples: Examples, options: Options) -> Examples:
    """The rows that have a label for a head that was asked for and can be learned."""
    teachable = {head.name: head for head in examples.heads()}
    for name in options.heads or ([] if teachable else [HATE.name]):
        if name not in teachable:
            raise ChunavError(f"training needs rows of two classes or more, and {name} has fewer")
    examples = examples.only(*(teachable[name] for name in options.heads or teachable))
    examples = examples.take(~np.isnan(examples.labels).all(axis=1))
    if (texts := len(set(examples.cleaned().texts))) < FEWEST_TEXTS:
        raise ChunavError(f"training needs {FEWEST_TEXTS} different labelled texts, not {texts}")
    return examples


def _train_members(examples: Examples, options: Options, folder: Path) -> list[str]:
    """Returns their names."""
    checkpoints = folder / _SCRATCH / _digest(replace(options, epochs=None))
    checkpoints.mkdir(parents=True, exist_ok=True)
    (folder / MANIFEST_NAME).unlink(missing_ok=True)  # it would describe other weights
    jobs = [(train_encoder, base) for base in options.encoders]
    jobs += [(train_method, method) for method in options.methods]
    names: list[str] = []
    for train, what in jobs:
        name = re.sub(r"[^\w-]+", "-", Path(what).name)
        names.append(name := f"{name}-{len(names) + 1}" if name in names else name)
        report(f"training {name}")
        train(what, examples, options, member_path(folder, name), checkpoints / f"{name}.pt")
    return names


def _load(folder: Path) -> Classifier:
    return load_manifest(folder / MANIFEST_NAME)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]
