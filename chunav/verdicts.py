"""Verdicts for the rows of a file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from chunav.rejects import Rejects
from chunav_classifier import Classifier
from chunav_core.places import locate
from chunav_core.post import MAX_TEXT, TOO_LONG, Deletion, Post
from chunav_core.verdict import Judgement
from chunav_ingest.drafts import Draft, Drafts, parse_columns

COLUMNS = tuple(dict.fromkeys(("id", "language", "state", *Judgement.__struct_fields__)))
TABLE_COLUMNS = tuple(column for column in COLUMNS if not column.endswith("_scores"))


class _Row(NamedTuple):
    id: str
    text: str | None = None  # None if the row was rejected
    location: str | None = None
    geotag: str | None = None


class FileVerdicts:
    """Raises at once if the file cannot be read. A row with no id gets its number, from 1.

    A rejected row keeps its place, with a verdict that is null but for the id.
    """

    def __init__(
        self,
        path: Path,
        on_progress: Callable[[int], None] | None = None,
        columns: Sequence[str] | None = None,
        rejects: Path | None = None,
    ) -> None:
        self.classified = 0
        self._path = path
        self._rejects = Rejects(rejects)
        drafts = Drafts(path, parse_columns(columns), on_progress)
        items = (item for item in drafts if not isinstance(item, Deletion))
        self._items = chain(list(islice(items, 1)), items)

    @property
    def rejected(self) -> int:
        return self._rejects.count

    def rows(
        self, classifier: Classifier, batch_size: int, explain: bool
    ) -> Iterator[dict[str, Any]]:
        rows = self._rows()
        while batch := list(islice(rows, batch_size)):
            texts = [row.text for row in batch if row.text is not None]
            judgements = iter(classifier.judge(texts) if texts else ())
            for row in batch:
                if row.text is None:
                    yield dict.fromkeys((*COLUMNS, "explanation")) | {"id": row.id}
                    continue
                judgement = next(judgements)
                placement = locate(row.text, row.location, row.geotag)
                reasons = classifier.explain(row.text) if explain and judgement.hate else None
                self.classified += 1
                yield msgspec.structs.asdict(judgement) | {
                    "id": row.id,
                    "state": placement and placement.state,
                    "explanation": msgspec.to_builtins(reasons),
                }

    def _rows(self) -> Iterator[_Row]:
        with closing(self._rejects):
            for number, item in enumerate(self._items, 1):
                if isinstance(item, Post):
                    yield _Row(item.id, item.text, item.location, item.geotag)
                elif isinstance(item, Draft):
                    part = item.parts.get
                    row_id, text = part("id") or str(number), part("text", "")
                    if len(text) <= MAX_TEXT:
                        yield _Row(row_id, text, part("location") or None, part("geotag") or None)
                    else:
                        self._rejects.add(self._path, item.rejected(TOO_LONG))
                        yield _Row(row_id)
                else:
                    self._rejects.add(self._path, item)
                    yield _Row(str(number))
