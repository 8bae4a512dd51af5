"""A fine-tuned RoBERTa or XLM-R on a CPU, through ONNX Runtime. It needs no torch."""

import json
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, Self

import numpy as np
import onnxruntime
from joblib import cpu_count
from onnxruntime import OrtValue
from safetensors import safe_open
from tokenizers import Tokenizer

from chunav_classifier.heads import WIDTH, Floats
from chunav_classifier.members import Tensors
from chunav_classifier.members.int8_graph import Int8Graph
from chunav_classifier.members.pretrained import ADAPTER_ALPHA, MOST_TOKENS, pretrained_file
from chunav_core.errors import ChunavError

_TOKENS_IN_A_CALL = 384  # enough to repay reading the weights from memory
_WORDS = "roberta.embeddings.word_embeddings.weight"


class Int8Encoder:
    """The member that `Encoder` saved, with its adapters merged into the base."""

    def __init__(self, tuned: Tensors, base: str, rank: int, layers: int) -> None:
        config = json.loads(pretrained_file(base, "config.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(pretrained_file(base, "tokenizer.json")))
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._checkpoint = pretrained_file(base, "model.safetensors")
        self._tuned = {name: values.astype(np.float32) for name, values in tuned.items()}
        self._base, self._strength = base, ADAPTER_ALPHA / rank

        first = config["pad_token_id"] + 1
        self._positions = self._weight("embeddings.position_embeddings.weight")[first:]
        self._positions += self._weight("embeddings.token_type_embeddings.weight")[0]
        # Most of the vocabulary is of other languages, and is never read from disk.
        words = safe_open(self._checkpoint, "numpy").get_slice(_WORDS)
        self._word = lru_cache(50_000)(lambda token: words[token : token + 1])

        # It takes seconds, in which another core can build the next encoder or read posts.
        self._session = ThreadPoolExecutor(1).submit(self._build, config, layers)

    def _build(self, config: dict[str, Any], layers: int) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a call to each core is faster than a core to each part
        graph = Int8Graph(self._weight, config)
        serialised = graph.serialised(layers)
        # The session borrows these, so they must live as long as it does.
        self._matrices = list(map(OrtValue.ortvalue_from_numpy, graph.matrices.values()))
        options.add_external_initializers(list(graph.matrices), self._matrices)
        return onnxruntime.InferenceSession(
            serialised,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # ten times slower than its two parts
        )

    @classmethod
    def restore(cls, tensors: Tensors, settings: dict[str, Any]) -> Self:
        return cls(tensors, **settings)

    def logits(self, texts: Sequence[str]) -> Floats:
        """Only texts of one length share a call, so there is no padding to compute."""
        if error := self._session.exception():
            cause = f"its files are damaged, or are of another model ({str(error)[:100]})"
            raise ChunavError(f"cannot load {self._base}: {cause}")
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts))]
        by_length = defaultdict(list)
        for position, ids in enumerate(tokens):
            by_length[len(ids)].append(position)
        calls = [
            rows
            for length, alike in sorted(by_length.items(), reverse=True)
            for rows in np.array_split(alike, -(-len(alike) // max(1, _TOKENS_IN_A_CALL // length)))
        ]
        logits = np.empty((len(texts), WIDTH), np.float32)
        with ThreadPoolExecutor(cpu_count()) as cores:  # joblib heeds a container's limit
            answers = cores.map(self._call, ([tokens[row] for row in rows] for rows in calls))
            for rows, answer in zip(calls, answers, strict=True):
                logits[rows] = answer
        return logits

    def _call(self, texts: list[list[int]]) -> Floats:
        words = np.stack([np.concatenate([self._word(token) for token in ids]) for ids in texts])
        placed = words + self._positions[: words.shape[1]]
        [tokens] = self._session.result().run(None, {"tokens": placed})
        # A matrix product would add up in an order that depends on the number of texts.
        terms = tokens.mean(axis=1)[:, None] * self._tuned["head.weight"]
        return terms.sum(axis=2) + self._tuned["head.bias"]

    def _weight(self, name: str) -> Floats:
        if name in self._tuned:
            return self._tuned[name]
        with safe_open(self._checkpoint, "numpy") as file:  # open, it would keep what was read
            weight = file.get_tensor(f"roberta.{name}")
        adapter = f"body.base_model.model.{name.removesuffix('.weight')}.lora_{{}}.default.weight"
        if (down := self._tuned.get(adapter.format("A"))) is not None:
            weight += (self._strength * self._tuned[adapter.format("B")]) @ down
        return weight
