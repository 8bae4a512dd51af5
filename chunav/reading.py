"""Files of posts, read with progress and with each bad row reported."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from zoneinfo import ZoneInfo

from chunav.terminal import file_progress, say
from chunav_core.errors import ChunavError
from chunav_core.post import Post
from chunav_ingest.files import PostFile
from chunav_ingest.rows import BadRow
from chunav_ingest.times import DateOrder


def report_bad_row(path: Path, row: BadRow) -> None:
    say(f"{path}, line {row.line}: rejected: {row.reason}")


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.glob("[!.]*") if file.is_file())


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
        self.accepted = self.rejected = 0
        self._paths = [file for path in paths for file in _files_at(path)]
        self._zone, self._date_order = zone, date_order
        self._failure: ChunavError | None = None
        for path in self._paths:
            if not path.is_fifo():  # a pipe can be read only once
                next(iter(PostFile(path, zone, date_order)), None)

    def posts(self) -> Iterator[Post]:
        """A file that breaks part way gives up its posts so far; `finish` then raises the cause."""
        with file_progress(self._paths) as bars:
            for path in self._paths:
                file = PostFile(path, self._zone, self._date_order, bars[path])
                try:
                    for item in file:
                        if isinstance(item, BadRow):
                            self.rejected += 1
                            report_bad_row(path, item)
                        else:
                            self.accepted += 1
                            yield item
                except ChunavError as error:
                    self._failure = error
                    return
                for note in sorted(file.notes):
                    say(f"{path}: {note}")

    def finish(self) -> None:
        if self._failure:
            raise self._failure
        if self.rejected and not self.accepted:
            raise ChunavError("every row was rejected")
