"""Records, as rows to show: times in the campaign's zone, to the second."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo


def in_zone(records: Iterable[NamedTuple], zone: ZoneInfo) -> list[dict[str, Any]]:
    def local(value: Any) -> Any:
        is_time = isinstance(value, datetime)
        return value.astimezone(zone).replace(microsecond=0) if is_time else value

    return [{key: local(value) for key, value in record._asdict().items()} for record in records]
