"""Rejected rows: the first few on the terminal, and all in a file."""

import csv
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import IO

from chunav.terminal import say
from chunav_core.errors import ChunavError
from chunav_ingest.rows import BadRow
from chunav_store.cells import csv_cell

NAME = "rejected-rows"
_SHOWN = 20
_MAX_CELL = 32_000  # characters; a spreadsheet's cell holds little more


class Rejects:
    """Makes a new file at the first rejection. Where it cannot, every row is told instead."""

    def __init__(self, path: Path | None = None) -> None:
        if path and path.exists():
            raise ChunavError(f"{path} exists; give --rejects a new name")
        self.count = 0
        self._path = path
        self._file: IO[str] | None = None
        self._failed = False

    def add(self, source: Path, row: BadRow) -> None:
        self.count += 1
        if not self._failed:
            try:
                self._write(str(source), str(row.line), row.reason, row.content.rstrip("\n"))
            except OSError as error:
                self._failed = True
                say(f"cannot save the rejected rows ({error.strerror}); see --rejects")
        if self.count <= _SHOWN or self._failed:
            say(f"{source}, line {row.line}: rejected: {row.reason}")

    def close(self) -> None:
        if self._file:
            with suppress(OSError):  # every row was flushed, or its failure told
                self._file.close()
            if not self._failed:
                say(f"rejected rows are in {self._file.name}")
            self._file = None

    def _write(self, *cells: str) -> None:
        rows = [[csv_cell(cell[:_MAX_CELL]) for cell in cells]]
        if self._file is None:
            self._file = self._create()
            rows.insert(0, ["file", "line", "reason", "row"])
        csv.writer(self._file, quoting=csv.QUOTE_ALL).writerows(rows)
        self._file.flush()

    def _create(self) -> IO[str]:
        names = (Path(f"{NAME}{ending}.csv") for ending in chain([""], map("-{}".format, count(2))))
        path = self._path or next(one for one in names if not (one.exists() or one.is_symlink()))
        return path.open("x", encoding="utf-8-sig", errors="replace", newline="")
