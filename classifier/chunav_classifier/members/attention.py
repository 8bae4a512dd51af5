"""The Tamil paper's hierarchical attention network, over word and phrase vectors."""

from collections import defaultdict
from collections.abc import Container, Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from chunav_classifier.heads import WIDTH
from chunav_classifier.members.network import PADDING, Network, best_device
from chunav_classifier.members.recurrent import Lookup
from chunav_classifier.members.subwords import TOKEN

_UNITS = 50
_SENTENCE_ENDS = (".", "!", "?", "।")


def phrased(words: Sequence[str], phrases: Container[str]) -> list[str]:
    """For each word, the two-word phrase that it is part of, or else itself."""
    result: list[str] = []
    while (n := len(result)) < len(words):
        pair = "_".join(words[n : n + 2])
        result += [pair, pair] if n + 1 < len(words) and pair in phrases else [words[n]]
    return result


class _Level(nn.Module):
    """Reads sequences in both directions, and sums each by how well its steps match a context."""

    def __init__(self, cell: str, inputs: int) -> None:
        super().__init__()
        self.reader = {"gru": nn.GRU, "lstm": nn.LSTM}[cell](inputs, _UNITS, bidirectional=True)
        self.match = nn.Sequential(
            nn.Linear(2 * _UNITS, _UNITS), nn.Tanh(), nn.Linear(_UNITS, 1, bias=False)
        )

    def forward(self, steps: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """`steps` holds the sequences end to end. Returns their sums, and each step's share."""
        padded = pad_sequence(list(steps.split(lengths.tolist())))
        read, _ = self.reader(pack_padded_sequence(padded, lengths.cpu(), enforce_sorted=False))
        states, _ = pad_packed_sequence(read, batch_first=True)
        present = torch.arange(states.shape[1], device=steps.device) < lengths[:, None]
        shares = self.match(states)[..., 0].masked_fill(~present, -torch.inf).softmax(dim=1)
        return (shares[..., None] * states).sum(dim=1), shares[present]


class HierarchicalAttention(Network):
    kind = "attention"

    def __init__(
        self, vocabulary: list[str], phrases: list[str], dimensions: int, cell: str
    ) -> None:
        super().__init__(vocabulary=vocabulary, phrases=phrases, dimensions=dimensions, cell=cell)
        self.words, self.phrases = Lookup(vocabulary, dimensions), Lookup(phrases, dimensions)
        self._known_phrases = frozenset(phrases)
        self.dropout = nn.Dropout(0.5)
        self.in_sentence, self.in_post = _Level(cell, 2 * dimensions), _Level(cell, 2 * _UNITS)
        self.head = nn.Linear(2 * _UNITS, WIDTH)

    def encode(self, texts: Sequence[str]) -> list[Tensor]:
        """For each word: its id, its phrase's id and the number of its sentence."""
        items = []
        for text in texts:
            words, _, sentences = zip(*_words(text), strict=True)
            phrases = self.phrases.ids(phrased(words, self._known_phrases))
            items.append(torch.tensor([self.words.ids(words), phrases, sentences]).T)
        return items

    def forward(self, ids: Tensor) -> Tensor:
        return self._attend(ids)[0]

    @torch.inference_mode()
    def attention(self, text: str) -> dict[str, float]:
        """Each space-separated word's share of its sentence, times that sentence's of the post."""
        _, shares = self._attend(self.encode([text])[0][None].to(best_device()))
        totals = defaultdict[str, float](float)
        for (_, written, _), share in zip(_words(text), shares.tolist(), strict=True):
            totals[written] += share
        return {word: share for word, share in totals.items() if word}

    def _attend(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        present = ids[..., 0] != PADDING
        words, phrases, sentences = ids[present].T
        posts = present.nonzero()[:, 0]
        owners, lengths = torch.stack([posts, sentences]).unique_consecutive(
            return_counts=True, dim=1
        )
        with torch.autocast(ids.device.type, enabled=False):  # small, and unsteady in 16 bits
            vectors = self.dropout(torch.cat([self.words(words), self.phrases(phrases)], dim=1))
            by_sentence, word_shares = self.in_sentence(vectors, lengths)
            by_post, sentence_shares = self.in_post(by_sentence, owners[0].bincount())
            shares = word_shares * sentence_shares.repeat_interleave(lengths)
            return self.head(self.dropout(by_post)), shares


def _words(text: str) -> list[tuple[str, str, int]]:
    """Each word, the space-separated piece that holds it, and the number of its sentence."""
    words, sentence = [], 0
    for written in text.split():
        words += [(word, written, sentence) for word in TOKEN.findall(written)]
        sentence += written.endswith(_SENTENCE_ENDS)
    return words or [("", "", 0)]
