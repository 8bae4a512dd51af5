"""Values as the cells of a CSV file, which a spreadsheet may open."""

from datetime import date
from typing import Any

import msgspec


def csv_cell(value: Any) -> str:
    """Text that a spreadsheet would run as a formula is given a leading apostrophe."""
    if isinstance(value, str):
        is_formula = value.lstrip().startswith(tuple("=+-@＝＋－＠")) or value[:1] in ("\t", "\r")
        return f"'{value}" if is_formula else value
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None else msgspec.json.encode(value).decode()
