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


class Cascade(msgspec.Struct, frozen=True):
    """The first `members` settle a text whose hate score is over `high`, or is under its
    language's `low` with no sign of identity hate. They settle every text in other languages."""

    members: int
    blend: Blend
    low: dict[str, float]
    high: float


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    name: str
    languages: list[str]
    seats: list[Seat]
    blend: Blend | None
    """None asks for the hard vote."""
    cascade: Cascade | None = None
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
