"""What the members built on torch have in common."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn

from chunav_classifier.heads import WIDTH, Floats
from chunav_classifier.members import Tensors, save_member

PADDING = -1


class Network(nn.Module):
    """Maps a batch of token ids, filled out with PADDING, to logits.

    `settings` are the arguments that build it again. `rows` is the texts in each call.
    """

    kind: ClassVar[str]

    def __init__(self, **settings: object) -> None:
        super().__init__()
        self.settings = settings
        self.rows = 32 if torch.cuda.is_available() else 1

    def encode(self, texts: Sequence[str]) -> list[Tensor]:
        """Each text's ids, with positions along the first axis. Never empty."""
        raise NotImplementedError

    def trainable(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def save(self, path: Path, **more: Tensor) -> None:
        weights = (self.trainable() | more).items()
        tensors = {name: weight.detach().half().cpu().numpy() for name, weight in weights}
        save_member(path, self.kind, tensors, **self.settings)

    @classmethod
    def restore(cls, tensors: Tensors, settings: dict[str, Any]) -> Self:
        network = cls(**settings)
        for name, weight in network.trainable().items():
            weight.data.copy_(torch.tensor(tensors[name]))
        return network.to(best_device()).eval()

    def logits(self, texts: Sequence[str]) -> Floats:
        """A text's own length fixes the shape of its call, so no other text moves its rounding."""
        step = 1 if self.rows == 1 else 8
        items, by_length = self.encode(texts), defaultdict(list)
        for position, item in enumerate(items):
            by_length[-(-len(item) // step)].append(position)
        logits = np.empty((len(texts), WIDTH), np.float32)
        for waiting in by_length.values():
            while positions := waiting[: self.rows]:
                try:
                    logits[positions] = self._call([items[n] for n in positions], step)
                    del waiting[: len(positions)]
                except torch.OutOfMemoryError:
                    if self.rows == 1:
                        raise
                    self.rows //= 2
        return logits

    @torch.inference_mode()
    def _call(self, items: list[Tensor], step: int) -> Floats:
        ids = pad(items + items[:1] * (self.rows - len(items)), step).to(best_device())
        return self(ids)[: len(items)].float().cpu().numpy()


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively; elsewhere it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def autocast() -> torch.autocast:
    device = best_device()
    return torch.autocast(device.type, torch.bfloat16, fast_dtype(device) == torch.bfloat16)


def pad(items: Sequence[Tensor], multiple: int = 1) -> Tensor:
    """One batch, as long as its longest item rounded up to a multiple."""
    length = -(-max(map(len, items)) // multiple) * multiple
    batch = items[0].new_full((len(items), length, *items[0].shape[1:]), PADDING)
    for row, item in zip(batch, items, strict=True):
        row[: len(item)] = item
    return batch
