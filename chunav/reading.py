"""Files of posts, read with progress and with each bad row reported."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from math import inf
from pathlib import Path
from zoneinfo import ZoneInfo

from chunav.rejects import NAME, Rejects
from chunav.terminal import file_progress, say
from chunav_core.errors import ChunavError
from chunav_core.post import Event
from chunav_ingest.drafts import parse_columns
from chunav_ingest.files import PostFile
from chunav_ingest.rows import BadRow, EmptyFile
from chunav_ingest.times import DateOrder


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    # `~$` marks the lock that Excel keeps beside an open workbook.
    found = sorted(one for one in path.glob("*") if not one.name.startswith((".", "~$")))
    if not (files := list(filter(Path.is_file, found))):
        raise ChunavError(f"{path} has no files, and the folders inside it are not read")
    for inner in filter(Path.is_dir, found):
        say(f"{inner}: passed over; name this folder to read it")
    return files


class Reading:
    """Checks the start of every file at once, so that a wrong file stores nothing."""

    def __init__(
        self,
        paths: Sequence[Path],
        zone: ZoneInfo,
        date_order: DateOrder | None = None,
        columns: Sequence[str] | None = None,
        rejects: Path | None = None,
    ) -> None:
        self.accepted = 0
        self._open = partial(
            PostFile, zone=zone, date_order=date_order, columns=parse_columns(columns)
        )
        self._rejects = Rejects(rejects)
        self._failures: list[str] = []
        files = [file for path in paths for file in _files_at(path)]
        if len(files) > 1:  # a folder or `*.csv` may take in an earlier run's rejects
            files = [file for file in files if not file.match(f"{NAME}*.csv")]
        self._paths = [path for path in files if self._has_rows(path, alone=len(files) == 1)]

    @property
    def rejected(self) -> int:
        return self._rejects.count

    @property
    def size(self) -> float:
        """In bytes. A pipe may hold any number."""
        return sum(path.stat().st_size if path.is_file() else inf for path in self._paths)

    def posts(self) -> Generator[Event]:
        """A file that breaks part way stops no other; `finish` then raises the cause."""
        with closing(self._rejects), file_progress(self._paths) as bars:
            for path in self._paths:
                file = self._open(path, on_progress=bars[path])
                try:
                    for item in file:
                        if isinstance(item, BadRow):
                            self._rejects.add(path, item)
                        else:
                            self.accepted += 1
                            yield item
                except ChunavError as error:
                    self._failures.append(str(error))
                for note in sorted(file.notes):
                    say(f"{path}: {note}")

    def finish(self) -> None:
        if self._failures:
            raise ChunavError("; ".join(self._failures))
        if self.rejected and not self.accepted:
            raise ChunavError("every row was rejected")

    def _has_rows(self, path: Path, alone: bool) -> bool:
        try:
            if not path.is_fifo():  # a pipe can be read only once
                next(iter(self._open(path)), None)
        except EmptyFile as error:
            if alone:
                raise
            say(str(error))  # a collector leaves one for an hour with no posts
            return False
        return True
