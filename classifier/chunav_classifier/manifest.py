"""The JSON file that makes a model of the member files beside it."""

from pathlib import Path

import msgspec

from chunav_classifier.votes import Blend
from chunav_core.errors import ChunavError

FORMAT_VERSION = 1
MANIFEST_NAME = "model.json"


class Seat(msgspec.Struct, frozen=True):
    """A member, with the calibration of its own vote and its validation F1 on each head."""

    name: str
    alone: Blend
    f1: list[float]
    languages: list[str] | None = None
    """Where given, the member abstains on texts in any other language."""


class Stage(msgspec.Struct, frozen=True):
    """A step of the cascade: the vote of the first `members`, which settles the clear texts.

    A text goes on if its hate score is within its language's `unsure` band, or is under the band
    with a sign of identity hate. Texts in a language with no band stop here.
    """

    members: int
    blend: Blend
    unsure: dict[str, tuple[float, float]]


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    name: str
    languages: list[str]
    seats: list[Seat]
    blend: Blend | None
    """None asks for the hard vote."""
    stages: list[Stage] = []
    borrowed: list[str] = []
    """Heads that the training data had no labels for; `light` answers them."""

    def write(self, path: Path) -> None:
        path.write_bytes(msgspec.json.encode(self) + b"\n")


class _Versioned(msgspec.Struct):
    format_version: int


def read_manifest(path: Path) -> Manifest:
    content = path.read_bytes()
    version = msgspec.json.decode(content, type=_Versioned).format_version
    if version > FORMAT_VERSION:
        raise ChunavError(
            f"the model in {path.parent} has format version {version}, and this release reads up "
            f"to {FORMAT_VERSION}; upgrade chunav-watch"
        )
    return msgspec.json.decode(content, type=Manifest)


def member_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.safetensors"
