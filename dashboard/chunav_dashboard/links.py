"""Addresses within the dashboard. The address is the one place where filters are kept."""

from collections.abc import Callable, Collection, Mapping
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from chunav_core.errors import ChunavError

Query = dict[str, list[str]]
TIMES = ("period", "since", "until")
FACETS = ("state", "language", "source", "topic", "target", "actor")


def lasting_filters() -> Query:
    """Those that follow a visitor from page to page."""
    return {name: values for name in TIMES + FACETS if (values := st.query_params.get_all(name))}


def changed(query: Query, **changes: object) -> Query:
    """None takes a filter away."""
    return {name: values for name, values in (query | as_query(changes)).items() if values}


def as_query(values: dict[str, Any]) -> Query:
    return {
        name: [str(v) for v in (value if isinstance(value, list) else [value]) if v is not None]
        for name, value in values.items()
    }


def address(page: str, query: Query) -> str:
    return f"{page}?{urlencode(query, doseq=True)}".removesuffix("?")


def put(**changes: object) -> None:
    """Change the address, and so return any list to its first page."""
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    st.query_params.from_dict(changed(query, **{"page": None} | changes))


def bound(
    name: str, value: object, changes: Callable[[Any], dict[str, Any]] | None = None
) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and puts what is chosen in the address."""
    key = f"filter-{name}"
    st.session_state[key] = value

    def save() -> None:
        chosen = st.session_state[key]
        put(**changes(chosen) if changes else {name: chosen or None})

    return {"key": key, "on_change": save}


def picked(name: str, options: Collection[str], default: str) -> str:
    if (typed := st.query_params.get(name, default)) not in options:
        raise ChunavError(f"{name} must be one of {', '.join(filter(None, options))}")
    return typed


def number(name: str) -> int | None:
    if not (typed := st.query_params.get(name)):
        return None
    if not (typed.isdecimal() and len(typed) < 10):
        raise ChunavError(f"{name} must be a number")
    return int(typed)


def choice(name: str, options: Mapping[str, str], default: str) -> str:
    """A row of buttons, of which the address says which is pressed."""
    chosen = picked(name, options, default)
    st.segmented_control(
        name.capitalize(),
        list(options),
        format_func=options.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(name, chosen),
    )
    return chosen
