"""The peer on a CPU: one encoder with a classification head, in ONNX Runtime's dynamic int8."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
from transformers import AutoTokenizer

BATCH_SIZES = (1, 8, 32)
_INPUTS = ["input_ids", "attention_mask"]


def peer_speeds(
    name: str, texts: Sequence[str], work: Path, repeats: int
) -> dict[int, list[float]]:
    """Posts a second on every core, by batch size. Only the model's own calls are timed."""
    path = work / f"{Path(name).name}-int8.onnx"
    if not path.exists():
        _export(name, path)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = os.cpu_count()
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    tokenizer = AutoTokenizer.from_pretrained(name)
    ids = sorted(tokenizer(list(texts), truncation=True, max_length=512)["input_ids"], key=len)

    def speed(size: int) -> float:
        groups = ({"input_ids": ids[n : n + size]} for n in range(0, len(ids), size))
        padded = (tokenizer.pad(group) for group in groups)
        batches = [{key: np.array(batch[key], np.int64) for key in _INPUTS} for batch in padded]
        session.run(None, batches[-1])  # so that its memory is set aside beforehand
        start = time.perf_counter()
        for batch in batches:
            session.run(None, batch)
        return len(ids) / (time.perf_counter() - start)

    return {size: [speed(size) for _ in range(repeats)] for size in BATCH_SIZES}


def _export(name: str, path: Path) -> None:
    """The head is untrained, which makes it no quicker or slower."""
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModelForSequenceClassification

    model = AutoModelForSequenceClassification.from_pretrained(name, attn_implementation="eager")
    tokenizer = AutoTokenizer.from_pretrained(name)
    example = tokenizer(["Vote", "Long queues to vote today"], padding=True, return_tensors="pt")
    with TemporaryDirectory(dir=path.parent) as folder:
        full, small = Path(folder, "full.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            model.eval(),
            tuple(example[key] for key in _INPUTS),
            full,
            input_names=_INPUTS,
            dynamic_axes={key: {0: "posts", 1: "tokens"} for key in _INPUTS},
            opset_version=17,
            dynamo=False,
        )
        quantize_dynamic(full, small)
        small.replace(path)
