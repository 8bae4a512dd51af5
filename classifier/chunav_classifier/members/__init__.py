"""The models that vote, each kept in one safetensors file that says what it is."""

import ctypes
import importlib
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from chunav_classifier.heads import Floats

Tensors = dict[str, NDArray[Any]]
INPUT_STATISTICS = ".inputs"
"""Ends the names of the tensors that let an encoder run in 8 bits on a CPU."""
_KINDS = {
    "ngrams": ("ngrams", "Ngrams"),
    "reader": ("reader", "Reader"),
    "tree": ("tree", "Trees"),
    "encoder": ("encoder", "Encoder"),
    "int8 encoder": ("int8_encoder", "Int8Encoder"),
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
    if any(name.endswith(INPUT_STATISTICS) for name in tensors) and not has_gpu():
        kind = "int8 encoder"
    module, name = _KINDS[kind]
    return getattr(importlib.import_module(f"{__name__}.{module}"), name).restore(tensors, settings)


def has_gpu() -> bool:
    """Importing torch takes seconds, so it is asked only where NVIDIA's driver is installed."""
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()
