"""Values as the cells of a CSV file, which a spreadsheet may open."""

import re
from datetime import date
from typing import Any

import msgspec

_FORMULA = re.compile(r"[\t\r]|\s*[-=+@－＝＋＠]")


def csv_cell(value: Any) -> str:
    """Text that a spreadsheet would run as a formula is given a leading apostrophe."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None else msgspec.json.encode(value).decode()
