"""From a model's name or folder to a Classifier."""

import hashlib
from pathlib import Path

import msgspec
import numpy as np
from safetensors import SafetensorError

from chunav_classifier.classifier import Classifier
from chunav_classifier.extra import needs_extra
from chunav_classifier.heads import WIDTH
from chunav_classifier.manifest import MANIFEST_NAME, member_path, read_manifest
from chunav_classifier.members import load_member
from chunav_classifier.panel import Panel
from chunav_core.errors import ChunavError

SHIPPED = ("light", "ensemble")
_MISFITTING = (AttributeError, LookupError, RuntimeError, TypeError, ValueError)
SHIPPED_FOLDER = Path(__file__).parent / "weights"


def load_model(name_or_folder: str, *, every_member: bool = False) -> Classifier:
    """Load "light", "ensemble" or a folder made by `chunav train`.

    `every_member` turns the cascade off. May download base encoders. Raises ChunavError.
    """
    if name_or_folder in SHIPPED:
        return load_manifest(SHIPPED_FOLDER / f"{name_or_folder}.json", every_member=every_member)
    path = Path(name_or_folder).expanduser() / MANIFEST_NAME
    if not path.is_file():
        raise ChunavError(
            f"no model {name_or_folder!r}: give light, ensemble or a folder made by `chunav train`"
        )
    try:
        classifier = load_manifest(path, every_member=every_member)
        _try_out(classifier.panel)
    except _MISFITTING as error:
        cause = f"its files are damaged, or are of different models ({str(error)[:100]})"
        raise ChunavError(f"cannot load the model in {path.parent}: {cause}") from None
    return classifier


def _try_out(panel: Panel) -> None:
    """So that a folder whose parts do not fit fails now, and not on some later post."""
    texts, languages = ["vote"], ["en"]
    logits = panel.ask(texts, languages)
    panel.member_scores(logits, languages)
    stages = panel.manifest.stages
    if not all(0 < stage.members < len(panel.members) for stage in stages):
        raise ValueError("its stages do not fit its members")
    early = [stage.blend(logits[:, : stage.members], languages) for stage in stages]
    for scores in (*early, panel.scores(texts, languages), panel.vote(logits, languages)):
        if scores.shape != (1, WIDTH) or not np.isfinite(scores).all():
            raise ValueError("its scores are not numbers")


def load_manifest(path: Path, *, every_member: bool = False) -> Classifier:
    try:
        manifest = read_manifest(path)
        files = [member_path(path.parent, seat.name) for seat in manifest.seats]
        digest = hashlib.sha256(b"".join(file.read_bytes() for file in [path, *files]))
        with needs_extra(f"the model {manifest.name}"):
            members = [load_member(file) for file in files]
    except (OSError, msgspec.DecodeError, SafetensorError) as error:
        raise ChunavError(f"cannot load the model in {path.parent}: {error}") from None
    if every_member and manifest.stages:
        manifest = msgspec.structs.replace(manifest, name=f"{manifest.name}-all", stages=[])
    lender = load_model("light") if manifest.borrowed else None
    if lender:
        digest.update(lender.version.encode())
    panel = Panel(manifest, members, lender.panel if lender else None)
    return Classifier(panel, f"{manifest.name}-{digest.hexdigest()[:8]}")
