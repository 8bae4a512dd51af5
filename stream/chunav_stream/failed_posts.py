"""Where `watch`, which has no dead-letter topic, keeps a post that crashed the pipeline."""

import logging
import os
from pathlib import Path

import msgspec

from chunav_core.post import Event

log = logging.getLogger(__name__)


def keep_in_file(folder: Path, event: Event, cause: str) -> None:
    """Returns once it is on disk. A post that fails again replaces its own file."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"crashed-{event.key}.jsonl"
    with path.open("wb") as file:
        file.write(msgspec.json.encode(event) + b"\n")
        file.flush()
        os.fsync(file.fileno())
    log.warning("a post %s; it is in %s", cause, path)
