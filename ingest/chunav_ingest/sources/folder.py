"""A watched folder: each file in it is read once it is whole, and again whenever it changes."""

import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from chunav_core.campaign import Campaign
from chunav_core.errors import ChunavError
from chunav_core.post import Event
from chunav_core.settings.sources import FolderSettings
from chunav_ingest.files import PostFile
from chunav_ingest.rejects import RejectsFile
from chunav_ingest.rows import BadRow
from chunav_ingest.sources.feed import Feed, Stopped
from chunav_ingest.sources.source import Source, Task, Trouble, one_line
from chunav_store.database import Database

log = logging.getLogger(__name__)
_UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".tmp", "~")
_LINE_BASED = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson")
_MID_LINE_PATIENCE = 6  # times `settle_seconds`, for a file whose last line may be cut short
_CHUNK = 1_000


def folders(settings: FolderSettings) -> tuple[Path, Path]:
    """The watched one, and the one for rejected rows."""
    watched = Path(settings.path).expanduser().resolve()
    rejected = Path(settings.rejected_path).expanduser().resolve()
    if watched == rejected:
        raise ChunavError("the watched folder's `rejected_path` must differ from its `path`")
    return watched, rejected


class Folder(Source):
    """The cursor has each file's size and time when it was read, and any error. None is moved."""

    name = "folder"

    def __init__(self, campaign: Campaign, database: Database) -> None:
        super().__init__(campaign, database)
        self._settings = campaign.sources.folder
        self._root, self._listings = folders(self._settings)
        self._first_seen: dict[Path, tuple[list[int], float]] = {}
        self._tried: set[str] = set()
        try:
            self._root.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ChunavError(f"cannot watch the folder {self._root}: {error.strerror}") from None

    def tasks(self) -> list[Task]:
        return [self.poll]

    def poll(self, feed: Feed) -> float:
        files = {ascii(str(path.relative_to(self._root)))[1:-1]: path for path in self._files()}
        feed.put(cursor=dict.fromkeys(feed.cursor.keys() - files.keys()))
        self._first_seen = {p: self._first_seen[p] for p in files.values() if p in self._first_seen}
        for name, path in files.items():
            state, done = _state(path), feed.cursor.get(name, {})
            # A file that failed gets one more try after a restart, which may have mended the cause.
            is_done = state == done.get("state") and (name in self._tried or not done["error"])
            if state and not is_done and self._has_settled(path, state, feed.now().timestamp()):
                error = self._read(feed, path, state)
                self._tried.add(name)
                if _state(path) == state:
                    feed.move({name: {"state": state, "error": error}})
        rest = min(self._settings.settle_seconds, 2)
        if errors := [done["error"] for done in feed.cursor.values() if done["error"]]:
            raise Trouble("; ".join(errors), wait=rest)
        return rest

    def _files(self) -> Iterator[Path]:
        if not self._root.is_dir():
            raise Trouble(f"the folder {self._root} is gone")
        for folder, inner, names in os.walk(self._root):
            inner[:] = sorted(n for n in inner if n[0] != "." and Path(folder, n) != self._listings)
            for name in sorted(names):
                if not (name.startswith((".", "~$")) or name.lower().endswith(_UNFINISHED)):
                    yield Path(folder, name)

    def _has_settled(self, path: Path, state: list[int], now: float) -> bool:
        # By our own clock: a copy may carry the time of its original.
        if path not in self._first_seen or self._first_seen[path][0] != state:
            self._first_seen[path] = state, now
        patience = _MID_LINE_PATIENCE if _ends_mid_line(path) else 1
        return now - self._first_seen[path][1] >= patience * self._settings.settle_seconds

    def _read(self, feed: Feed, path: Path, state: list[int]) -> str | None:
        """Returns what went wrong, if anything did. The posts before that are kept."""
        file, error = PostFile(path, self.campaign.zone, self._settings.date_order or None), None
        listing = self._listings / f"{path.relative_to(self._root)}.rejected.csv"
        with suppress(OSError):
            listing.unlink()
        rejects = RejectsFile(lambda: _with_folder(listing), _tell)
        held: list[Event] = []
        try:
            for item in file:
                if isinstance(item, BadRow):
                    rejects.add(path, item)
                else:
                    held.append(item)
                if len(held) > _CHUNK:
                    feed.put(held[:-1])
                    del held[:-1]
        except ChunavError as failure:
            error = str(failure)
        except Stopped:
            raise
        except Exception as failure:  # one odd file must not block those after it
            error = f"{path}: {failure!r}"
        finally:
            rejects.close()
            self.rejected += rejects.count
        if rejects.count and not held:
            error = error or f"{path}: every row was rejected"
        # If the writer has woken, the last post may be cut short. The next reading has it whole.
        feed.put(held if _state(path) == state else held[:-1])
        for note in sorted(file.notes):
            _tell(f"{path}: {note}")
        return error and one_line(error)


def _tell(message: str) -> None:
    log.warning("folder: %s", one_line(message))


def _with_folder(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _state(path: Path) -> list[int] | None:
    """None for a file that is empty, gone or not a plain file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns] if status.st_size and path.is_file() else None


def _ends_mid_line(path: Path) -> bool:
    if path.suffix.lower() not in _LINE_BASED:
        return False
    try:
        with path.open("rb") as file:
            file.seek(-1, os.SEEK_END)
            return file.read() not in b"\r\n"
    except OSError:
        return False
