"""Where `watch`, which has no dead-letter topic, keeps a post that crashed the pipeline."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

from chunav_core.post import Event
from chunav_ingest.records import content_id, pack, unpack
from chunav_stream.guarded import GuardedPipeline

log = logging.getLogger(__name__)
_KEPT = "crashed-*.record"


def keep_in_file(folder: Path, event: Event, cause: str) -> None:
    """Returns once it is on disk. A post that fails again replaces its own file."""
    record = next(pack([event]))
    path = folder / f"crashed-{content_id(record)}.record"
    folder.mkdir(parents=True, exist_ok=True)
    with (draft := path.with_suffix(".part")).open("wb") as file:
        file.write(record)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    log.warning("a post %s; it is in %s", cause, path)


def kept_records(folder: Path) -> Iterator[bytes]:
    return (path.read_bytes() for path in folder.glob(_KEPT))


def retry_kept(folder: Path, pipeline: GuardedPipeline) -> None:
    """Try each kept post again, and remove its file once it is stored."""
    for path in sorted(folder.glob(_KEPT)):
        events, causes, _ = unpack(path.read_bytes())
        pipeline.excuse(events)
        if causes:
            log.warning("%s cannot be read: %r", path, causes[0])
        elif not pipeline.process(events).rejected:
            path.unlink()
