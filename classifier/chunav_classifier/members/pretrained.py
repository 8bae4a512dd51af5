"""Fetching Hugging Face models."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chunav_core.errors import ChunavError

FOLDER_VARIABLE = "CHUNAV_ENCODERS"
ADAPTER_ALPHA = 32
MOST_TOKENS = 512


@contextmanager
def pretrained(name: str) -> Iterator[str]:
    """Yields where `transformers` is to load a model from, quietly."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # leaving out a checkpoint's own head is no cause for a warning
    logging.disable_progress_bar()
    try:
        with _source(name) as source:
            yield source
    finally:
        logging.set_verbosity(verbosity)


def pretrained_file(name: str, file: str) -> Path:
    """One file of a model. The hub is asked only if the file is not on this machine yet."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with _source(name) as source:
        if Path(source).is_dir():
            return Path(source, file).resolve(strict=True)
        return Path(try_to_load_from_cache(name, file) or hf_hub_download(name, file))


@contextmanager
def _source(name: str) -> Iterator[str]:
    """The name or folder itself, unless $CHUNAV_ENCODERS has a folder named like its end.

    Reports a failure inside the block in one line.
    """
    copies = os.environ.get(FOLDER_VARIABLE)
    copy = Path(copies, Path(name).name) if copies else None
    try:
        yield str(copy) if copy and copy.is_dir() else name
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ChunavError(
            f"cannot load {name} from the Hugging Face hub or from ${FOLDER_VARIABLE}: {cause}"
        ) from None
