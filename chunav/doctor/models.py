"""The model, and the GPU that it might use."""

import os
import shutil
from collections.abc import Iterator

from chunav.doctor.checks import Finding
from chunav_classifier import Classifier, load_model
from chunav_classifier.members import has_gpu
from chunav_classifier.members.ngrams import Ngrams
from chunav_classifier.members.pretrained import FOLDER_VARIABLE
from chunav_classifier.members.reader import Reader
from chunav_classifier.members.tree import Trees
from chunav_core.errors import ChunavError

_TRIAL = "पटना में आज मतदान के लिए लंबी कतारें लगी हैं"


def check_model(name: str) -> Iterator[Finding]:
    os.environ["HF_HUB_OFFLINE"] = "1"
    try:
        classifier = load_model(name)
    except ChunavError as error:
        if FOLDER_VARIABLE not in str(error) or os.environ.get(FOLDER_VARIABLE):
            raise
        mend = f"its first use downloads them; with no internet, put copies in {FOLDER_VARIABLE}"
        yield Finding("model", "warning", f"the encoders of {name} are not on this machine", mend)
        yield _gpu()
        return
    for member in classifier.panel.members:  # a cascade would ask only the first
        member.logits([_TRIAL])
    classifier.judge([_TRIAL])
    yield Finding("model", "ok", f"{classifier.version} loads and judges a post")
    yield _gpu() if _can_use_gpu(classifier) else Finding("gpu", "not in use", f"{name} needs none")


def _can_use_gpu(classifier: Classifier) -> bool:
    return not all(
        isinstance(member, Ngrams | Reader | Trees) for member in classifier.panel.members
    )


def _gpu() -> Finding:
    if has_gpu():
        import torch

        free, total = torch.cuda.mem_get_info()
        memory = f"{free / 1e9:.1f} of {total / 1e9:.1f} GB free"
        return Finding("gpu", "ok", f"{torch.cuda.get_device_name()}, with {memory}")
    if shutil.which("nvidia-smi"):
        return Finding(
            "gpu",
            "warning",
            "NVIDIA's tools are installed, but torch finds no GPU, so the model runs on the CPU",
            "install a CUDA build of torch that suits the driver, and check CUDA_VISIBLE_DEVICES",
        )
    return Finding("gpu", "not in use", "there is none, so the model runs on the CPU")
