"""Labelled files in, and a model's results out."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

import msgspec

from chunav.output import Format, print_rows
from chunav.rejects import Rejects
from chunav_classifier.training.examples import Examples, Labels
from chunav_classifier.training.labels import COLUMNS, parse_label
from chunav_classifier.training.metrics import Result
from chunav_core.errors import ChunavError
from chunav_core.post import MAX_TEXT, TOO_LONG
from chunav_ingest.formats.exports import TEXT_NAMES
from chunav_ingest.rows import BadRow, Row
from chunav_ingest.tables import read_rows


def read_examples(paths: Iterable[Path]) -> Examples:
    """Each file is a set of its own. Bad rows are reported and left out."""
    sets = []
    with closing(Rejects()) as rejects:
        for path in paths:
            sets.append(Examples.of(_labelled_rows(path, rejects), str(path)))
            if not sets[-1]:
                raise ChunavError(f"{path}: no row has both a text and a label")
    return Examples.join(sets)


def print_results(key: str, results: dict[str, list[Result]], format: Format) -> None:
    """A row for each group and head. As a table, the confusion matrices follow it."""
    rows = [{key: name} | msgspec.structs.asdict(r) for name in results for r in results[name]]
    columns = (key, *Result.__struct_fields__)
    if format != "table":
        print_rows(columns, rows, format)
        return
    print_rows(columns[:-1], rows, format)
    for result in results.get("all") or results["validation"]:
        corner = f"{result.head}: label \\ answer"
        matrix = [{corner: label} | answers for label, answers in result.confusion.items()]
        print()
        print_rows(list(matrix[0]), matrix, format)


def _labelled_rows(path: Path, rejects: Rejects) -> Iterator[tuple[str, Labels]]:
    for row in read_rows(path, [TEXT_NAMES, list(chain.from_iterable(COLUMNS.values()))]):
        if isinstance(row, BadRow):
            rejects.add(path, row)
        elif len(text := row.get(*TEXT_NAMES) or "") > MAX_TEXT:
            rejects.add(path, BadRow(row.line, TOO_LONG, text))
        elif text and (labels := _labels(path, row)):
            yield text, labels
        else:
            rejects.add(path, BadRow(row.line, "no label" if text else "no text", text))


def _labels(path: Path, row: Row) -> Labels:
    labels: Labels = {}
    for head, names in COLUMNS.items():
        try:
            label = parse_label(head, row.get(*names) or "")
        except ChunavError as error:
            raise ChunavError(f"{path}, line {row.line}: {error}") from None
        if label is not None:
            labels[head.name] = label
    return labels
