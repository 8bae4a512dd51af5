"""The `reader` member in torch, to be trained."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional

from chunav_classifier.heads import WIDTH, Floats
from chunav_classifier.members import save_member
from chunav_classifier.members.network import PADDING, Network
from chunav_classifier.members.reader import on_grid, spelling
from chunav_classifier.members.subwords import TOKEN, Subwords

_BITS, _DIMENSIONS, _UNITS = 16, 48, 64
_WORD_DROPOUT, _CHANNEL_DROPOUT, _DROPOUT = 0.15, 0.15, 0.2


class ReaderNetwork(Network):
    """Takes only the words of `texts`. The `Reader` that it saves takes any."""

    kind = "reader"

    def __init__(self, texts: Sequence[str]) -> None:
        super().__init__()
        self.rows = 1  # the backward pass would read padding
        words = Subwords(texts)
        self._rows = {word: row for row, word in enumerate(words.vocabulary)}
        pieces, sizes = spelling(words, _BITS)
        self._pieces = csr_array(pieces / sizes, dtype=np.float32)
        self.table = nn.Parameter(torch.zeros(1 << _BITS, _DIMENSIONS))
        self.lstm = nn.LSTM(_DIMENSIONS, _UNITS, batch_first=True, bidirectional=True)
        self.head = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(2 * _UNITS, WIDTH))

    def encode(self, texts: Sequence[str]) -> list[Tensor]:
        return [torch.tensor([self._rows[w] for w in TOKEN.findall(t) or [""]]) for t in texts]

    def forward(self, ids: Tensor) -> Tensor:
        with torch.autocast(ids.device.type, enabled=False):  # small, and unsteady in 16 bits
            present = (ids != PADDING)[..., None]
            vectors = self._vectors(ids.clamp_min(0)) * present
            if self.training:
                vectors = vectors * (torch.rand_like(vectors[..., :1]) > _WORD_DROPOUT)
                vectors = functional.dropout1d(vectors.mT, _CHANNEL_DROPOUT).mT
            states, _ = self.lstm(vectors)
            return self.head(states.masked_fill(~present, -1).amax(dim=1))

    def _vectors(self, ids: Tensor) -> Tensor:
        words, places = ids.unique(return_inverse=True)
        pieces = self._pieces[words.cpu().numpy()]
        buckets, starts, shares = (
            torch.tensor(part, device=ids.device)
            for part in (pieces.indices, pieces.indptr[:-1], pieces.data)
        )
        sums = functional.embedding_bag(
            buckets, self.table, starts, mode="sum", per_sample_weights=shares
        )
        return functional.embedding(places, sums)

    def save(self, path: Path, **more: Tensor) -> None:
        weights = {name: values.cpu().numpy() for name, values in self.state_dict().items()}

        def both(name: str) -> Floats:
            return np.stack([weights[f"lstm.{name}_l0{way}"].T for way in ("", "_reverse")])

        step = np.abs(weights["table"]).max(axis=0) / 127
        tensors = {
            "table": np.rint(weights["table"] / step).astype(np.int8),
            "step": step,
            "from_word": on_grid(both("weight_ih")),
            "from_state": on_grid(both("weight_hh")),
            "gate_bias": (both("bias_ih") + both("bias_hh"))[:, None],
            "head": on_grid(weights["head.1.weight"].T),
            "head_bias": weights["head.1.bias"],
        }
        save_member(path, self.kind, {n: np.ascontiguousarray(t) for n, t in tensors.items()})
