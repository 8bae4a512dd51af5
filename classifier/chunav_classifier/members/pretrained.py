"""Fetching Hugging Face models."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from transformers.utils import logging

from chunav_core.errors import ChunavError

FOLDER_VARIABLE = "CHUNAV_ENCODERS"


@contextmanager
def pretrained(name: str) -> Iterator[str]:
    """Yields where to load a model from, and reports a failure inside the block in one line.

    That is the name or folder itself, unless $CHUNAV_ENCODERS has a folder named like its end.
    """
    copies = os.environ.get(FOLDER_VARIABLE)
    copy = Path(copies, Path(name).name) if copies else None
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # leaving out a checkpoint's own head is no cause for a warning
    logging.disable_progress_bar()
    try:
        yield str(copy) if copy and copy.is_dir() else name
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ChunavError(
            f"cannot load {name} from the Hugging Face hub or from ${FOLDER_VARIABLE}: {cause}"
        ) from None
    finally:
        logging.set_verbosity(verbosity)
