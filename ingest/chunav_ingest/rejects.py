"""Rejected rows: the first few told, and all in a CSV file."""

import csv
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from chunav_ingest.rows import BadRow
from chunav_store.cells import csv_cell

_TOLD = 20
_MAX_CELL = 32_000  # characters; a spreadsheet's cell holds little more


class RejectsFile:
    """At the first rejection, `choose` names a new file. If that fails, every row is told."""

    def __init__(self, choose: Callable[[], Path], tell: Callable[[str], None]) -> None:
        self.count = 0
        self._choose, self._tell = choose, tell
        self._file: IO[str] | None = None
        self._failed = False

    def add(self, source: Path, row: BadRow) -> None:
        self.count += 1
        if not self._failed:
            try:
                self._write(str(source), str(row.line), row.reason, row.content.rstrip("\n"))
            except OSError as error:
                self._failed = True
                self._tell(f"cannot save the rejected rows: {error}")
        if self.count <= _TOLD or self._failed:
            self._tell(f"{source}, line {row.line}: rejected: {row.reason}")

    def close(self) -> None:
        if self._file:
            with suppress(OSError):  # every row was flushed, or its failure told
                self._file.close()
            if not self._failed:
                self._tell(f"rejected rows are in {self._file.name}")
            self._file = None

    def _write(self, *cells: str) -> None:
        rows = [[csv_cell(cell[:_MAX_CELL]) for cell in cells]]
        if self._file is None:
            self._file = self._choose().open(
                "x", encoding="utf-8-sig", errors="replace", newline=""
            )
            rows.insert(0, ["file", "line", "reason", "row"])
        csv.writer(self._file, quoting=csv.QUOTE_ALL).writerows(rows)
        self._file.flush()
