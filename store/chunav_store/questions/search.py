"""A search, in SQL. `posts.words` alone decides what matches, so both databases agree."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from chunav_core.search import Term, parse_search
from chunav_store.schema.posts import posts


def matching(typed: str, *, indexed: bool = True) -> list[sa.ColumnElement[bool]]:
    """On a few rows it is quicker not to be `indexed`."""
    wanted, unwanted = parse_search(typed)
    conditions = [sa.or_(*map(_holds, terms)) for terms in wanted]
    conditions += [~_holds(term) for term in unwanted]
    if wanted and indexed:
        query = " & ".join(f"({' | '.join(map(_lexemes, terms))})" for terms in wanted)
        conditions.append(_InIndex(posts.c.words, sa.literal(query)).as_comparison(1, 2))
    return conditions


def _holds(term: Term) -> sa.ColumnElement[bool]:
    return posts.c.words.like(f"%{term.needle}%")  # no word has a "%" or "_"


def _lexemes(term: Term) -> str:
    return " & ".join(f"'{word}'" for word in term.words) + (":*" if term.open_ended else "")


class _InIndex(FunctionElement[bool]):
    """Lets Postgres start from the posts that have the words. SQLite reads them all."""

    inherit_cache = True


@compiles(_InIndex)
def _in_index(element: _InIndex, compiler: SQLCompiler, **options: Any) -> str:
    if compiler.dialect.name != "postgresql":
        return "1"
    words, query = (compiler.process(clause, **options) for clause in element.clauses)
    return f"array_to_tsvector(string_to_array(btrim({words}), ' ')) @@ CAST({query} AS tsquery)"
