"""The BiLSTM baseline, and the Faux-Hate paper's CNN-BiLSTM with its settings."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from chunav_classifier.heads import WIDTH
from chunav_classifier.members.network import PADDING, Network
from chunav_classifier.members.subwords import TOKEN

_FILTERS, _KERNEL, _UNITS, _DROPOUT = 128, 3, 100, 0.5


class Lookup(nn.Embedding):
    """Vectors for a vocabulary. Row 0 stands for every other word; PADDING gives zeros."""

    def __init__(self, vocabulary: Sequence[str], dimensions: int) -> None:
        super().__init__(len(vocabulary) + 1, dimensions)
        self._rows = {word: row for row, word in enumerate(vocabulary, 1)}

    def ids(self, words: Sequence[str]) -> list[int]:
        return [self._rows.get(word, 0) for word in words]

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.clamp_min(0)) * (input != PADDING)[..., None]


class Recurrent(Network):
    kind = "recurrent"

    def __init__(self, vocabulary: list[str], dimensions: int, convolution: bool) -> None:
        super().__init__(vocabulary=vocabulary, dimensions=dimensions, convolution=convolution)
        self.words = Lookup(vocabulary, dimensions)
        self.filters = nn.Conv1d(dimensions, _FILTERS, _KERNEL, padding=1) if convolution else None
        inputs = _FILTERS if convolution else dimensions
        self.lstm = nn.LSTM(inputs, _UNITS, bidirectional=True)
        self.head = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(2 * _UNITS, WIDTH))

    def encode(self, texts: Sequence[str]) -> list[Tensor]:
        return [torch.tensor(self.words.ids(TOKEN.findall(text) or [""])) for text in texts]

    def forward(self, ids: Tensor) -> Tensor:
        with torch.autocast(ids.device.type, enabled=False):  # small, and unsteady in 16 bits
            vectors = self.words(ids)
            if self.filters:
                vectors = self.filters(vectors.mT).relu().mT
            lengths = (ids != PADDING).sum(1).cpu()
            packed = pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False)
            _, (last, _) = self.lstm(packed)
            return self.head(torch.cat(tuple(last), dim=1))
