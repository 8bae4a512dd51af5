"""Keeps slow members' answers on disk, so that a stopped build or benchmark loses little."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from chunav_classifier.heads import Floats
from chunav_classifier.loading import SHIPPED_FOLDER
from chunav_classifier.manifest import member_path, read_manifest
from chunav_classifier.members import Member, load_member
from chunav_classifier.panel import Panel
from chunav_classifier.training.progress import steps

_CHUNK = 5000


class Remembered:
    """The member in a file, loaded only if it is asked about a new text."""

    def __init__(self, path: Path, work: Path) -> None:
        self._path = path
        self._store = (
            work / f"{path.stem}-{hashlib.sha256(path.read_bytes()).hexdigest()[:8]}.msgpack"
        )
        self._known: dict[str, list[float]] = {}
        if self._store.exists():
            self._known = msgspec.msgpack.decode(self._store.read_bytes())

    @cached_property
    def _member(self) -> Member:
        return load_member(self._path)

    def logits(self, texts: Sequence[str]) -> Floats:
        new = sorted(set(texts) - self._known.keys(), key=lambda text: (len(text), text))
        for start in steps(range(0, len(new), _CHUNK), self._path.stem):
            chunk = new[start : start + _CHUNK]
            self._known.update(zip(chunk, self._member.logits(chunk).tolist(), strict=True))
            partial = self._store.with_suffix(".partial")
            partial.write_bytes(msgspec.msgpack.encode(self._known))
            partial.replace(self._store)
        return np.array([self._known[text] for text in texts])


def remembered_panel(model: str, work: Path) -> Panel:
    """A shipped model whose members answer from disk where they can."""
    work.mkdir(parents=True, exist_ok=True)
    manifest = read_manifest(SHIPPED_FOLDER / f"{model}.json")
    files = [member_path(SHIPPED_FOLDER, seat.name) for seat in manifest.seats]
    return Panel(manifest, [Remembered(file, work) for file in files])
