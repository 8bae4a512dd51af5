"""Verdicts for the rows of a file."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from chunav.reading import report_bad_row
from chunav_classifier import Classifier
from chunav_core.places import locate
from chunav_core.post import MAX_TEXT, TOO_LONG
from chunav_core.verdict import Judgement
from chunav_ingest.files import GEOTAG, ID, LOCATION, TEXT
from chunav_ingest.rows import BadRow, Row
from chunav_ingest.tables import read_rows

COLUMNS = tuple(dict.fromkeys(("id", "language", "state", *Judgement.__struct_fields__)))
TABLE_COLUMNS = tuple(column for column in COLUMNS if not column.endswith("_scores"))


class FileVerdicts:
    """Raises at once if the file cannot be read. A row with no id gets its number, from 1."""

    def __init__(self, path: Path, on_progress: Callable[[int], None] | None = None) -> None:
        self.classified = self.rejected = 0
        self._path = path
        rows = read_rows(path, [TEXT], on_progress)
        self._rows = chain(list(islice(rows, 1)), rows)

    def rows(
        self, classifier: Classifier, batch_size: int, explain: bool
    ) -> Iterator[dict[str, Any]]:
        readable = self._readable()
        while batch := list(islice(readable, batch_size)):
            judgements = classifier.judge([text for _, text, _ in batch])
            for (number, text, row), judgement in zip(batch, judgements, strict=True):
                placement = locate(text, row.get(*LOCATION), row.get(*GEOTAG))
                reasons = classifier.explain(text) if explain and judgement.hate else None
                self.classified += 1
                yield msgspec.structs.asdict(judgement) | {
                    "id": row.get(*ID) or str(number),
                    "state": placement and placement.state,
                    "explanation": msgspec.to_builtins(reasons),
                }

    def _readable(self) -> Iterator[tuple[int, str, Row]]:
        for number, row in enumerate(self._rows, 1):
            if isinstance(row, Row) and len(text := row.get(*TEXT) or "") <= MAX_TEXT:
                yield number, text, row
            else:
                self.rejected += 1
                report_bad_row(
                    self._path, row if isinstance(row, BadRow) else BadRow(row.line, TOO_LONG)
                )
