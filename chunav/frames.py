"""The Python API: the answers of `chunav query` and `chunav export`, as pandas DataFrames.

Every function takes the same `Filters`. `db` and `campaign` default as they do for a command.
"""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Unpack

import pandas as pd
import pyarrow as pa

from chunav.answers import Filters, Question, Several, Table, as_words
from chunav.options import DEFAULT_DB
from chunav.questions import parse_groupings
from chunav_core.errors import ChunavError as ChunavError
from chunav_store.questions.export import ExportFormat, arrow_schema

File = str | os.PathLike[str]
_NULLABLE = {pa.bool_(): pd.BooleanDtype(), pa.int64(): pd.Int64Dtype()}
_TYPES = dict.fromkeys(("rate", "low", "high"), "float64") | dict.fromkeys(
    ("topic", "authors", "flagged_authors"), "Int64"
)


def query(
    by: Several = None,
    *,
    copies: bool = False,
    db: str | None = None,
    campaign: File | None = None,
    **filters: Unpack[Filters],
) -> pd.DataFrame:
    """Flagged rates with their counts and 95% intervals, a row for each group."""
    groupings = parse_groupings(None if by is None else as_words(by))
    with _asked(db, campaign, filters) as question:
        return _frame(question.rates(groupings, copies=copies))


def posts(
    limit: int | None = None,
    *,
    grouped: bool = False,
    identities: bool = False,
    db: str | None = None,
    campaign: File | None = None,
    **filters: Unpack[Filters],
) -> pd.DataFrame:
    """The matching posts, newest first, under pseudonyms unless you ask for `identities`."""
    _check_limit(limit)
    with _asked(db, campaign, filters) as question:
        columns, rows = question.posts(limit, identities=identities, grouped=grouped)
    table = pa.Table.from_pylist(rows, arrow_schema(columns, question.zone))
    return table.to_pandas(types_mapper=_NULLABLE.get)


def messages(
    limit: int = 20,
    *,
    identities: bool = False,
    db: str | None = None,
    campaign: File | None = None,
    **filters: Unpack[Filters],
) -> pd.DataFrame:
    """The most pasted messages among the matching posts."""
    _check_limit(limit)
    with _asked(db, campaign, filters) as question:
        return _frame(question.messages(limit, identities=identities))


def export(
    output: File,
    format: ExportFormat | None = None,
    *,
    grouped: bool = False,
    identities: bool = False,
    db: str | None = None,
    campaign: File | None = None,
    **filters: Unpack[Filters],
) -> int:
    """Stream the rows of `posts` to a file, and say how many there were."""
    with _asked(db, campaign, filters) as question:
        return question.export(Path(output), format, identities=identities, grouped=grouped)


def _asked(
    db: str | None, campaign: File | None, filters: Filters
) -> AbstractContextManager[Question]:
    file = campaign or os.environ.get("CHUNAV_CAMPAIGN")
    url = db or os.environ.get("CHUNAV_DB") or DEFAULT_DB
    return Question.asked(url, Path(file) if file else None, filters)


def _check_limit(limit: int | None) -> None:
    if limit is not None and limit < 1:
        raise ChunavError("`limit` must be at least 1")


def _frame(table: Table) -> pd.DataFrame:
    columns, rows = table
    frame = pd.DataFrame(rows, columns=columns)
    return frame.astype({name: kind for name, kind in _TYPES.items() if name in columns})
