"""`chunav run --model ensemble` on a GPU, beside its encoders in `transformers.pipeline`.

Run `python benchmarks/speed.py DATA --gpu`.
"""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch
from transformers import pipeline

from chunav_classifier.members.network import best_device
from chunav_classifier.shipped.encoders import ENCODERS
from chunav_core.language import detect_language

BATCH_SIZES = (32, 128, 512)


def pipeline_speeds(texts: Sequence[str], repeats: int) -> dict[int, list[float]]:
    """Posts a second by batch size. Each encoder has our layers, and hears the same languages."""
    seconds = np.zeros((len(BATCH_SIZES), repeats))
    for recipe in ENCODERS.values():
        heard = sorted((t for t in texts if detect_language(t) in recipe.languages), key=len)
        classify = pipeline(
            "text-classification",
            recipe.base,
            device=best_device(),
            dtype=torch.float16,
            model_kwargs={"num_hidden_layers": recipe.layers},
        )
        for row, size in zip(seconds, BATCH_SIZES, strict=True):
            classify(heard[-size:], batch_size=size, truncation=True)
            for repeat in range(repeats):
                start = time.perf_counter()
                classify(heard, batch_size=size, truncation=True)
                row[repeat] += time.perf_counter() - start
    return dict(zip(BATCH_SIZES, (len(texts) / seconds).tolist(), strict=True))


def agreement(posts: Path) -> float:
    """The share of posts that `ensemble` flags alike with the GPU and without it."""
    command = [sys.executable, "-m", "chunav", "classify", posts, "--model=ensemble"]
    flags = []
    for hiding in ({}, {"CUDA_VISIBLE_DEVICES": ""}):
        lines = subprocess.check_output([*command, "--format=jsonl"], env=os.environ | hiding)
        flags.append([msgspec.json.decode(line)["hate"] for line in lines.splitlines()])
    return float(np.mean([ours == theirs for ours, theirs in zip(*flags, strict=True)]))
