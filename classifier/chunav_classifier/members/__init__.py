"""The models that vote, each kept in one safetensors file that says what it is."""

import importlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from chunav_classifier.heads import Floats

Tensors = dict[str, NDArray[Any]]
_KINDS = {
    "ngrams": ("ngrams", "Ngrams"),
    "tree": ("tree", "Trees"),
    "encoder": ("encoder", "Encoder"),
    "recurrent": ("recurrent", "Recurrent"),
    "attention": ("attention", "HierarchicalAttention"),
}


class Member(Protocol):
    def logits(self, texts: Sequence[str]) -> Floats:
        """A row for each of one or more cleaned texts, which the other texts do not affect."""


def save_member(path: Path, kind: str, tensors: Tensors, **settings: object) -> None:
    path.write_bytes(save(tensors, {"member": json.dumps([kind, settings], ensure_ascii=False)}))


def load_member(path: Path) -> Member:
    """Imports torch only for the kinds that are built on it."""
    with safe_open(path, "numpy") as file:
        kind, settings = json.loads(file.metadata()["member"])
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    module, name = _KINDS[kind]
    return getattr(importlib.import_module(f"{__name__}.{module}"), name).restore(tensors, settings)
