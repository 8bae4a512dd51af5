"""What is true of X's posts in every format."""

import re
from datetime import UTC, datetime

_STATUS_URL = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/[\w/]+?/status(?:es)?/(\d{1,20})")
_SNOWFLAKE = re.compile(r"[1-9][0-9]{14,18}")
_SNOWFLAKE_START = 1_288_834_974_657  # milliseconds


def unescape(text: str) -> str:
    """X escapes these three characters, and no others."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def status_url(username: str | None, post_id: str) -> str:
    return f"https://x.com/{username or 'i/web'}/status/{post_id}"


def id_in_url(url: str | None) -> str | None:
    match = _STATUS_URL.match(url or "")
    return match[1] if match else None


def has_clock(written: datetime | None) -> bool:
    """A date alone is read as midnight."""
    return bool(written and (written.hour or written.minute or written.second))


def shows_time(post_id: str, written: datetime) -> bool:
    """Whether X issued this id at this time, in some zone. Nothing else's id is likely to."""
    issued = issued_at(post_id)
    if issued is None:
        return False
    gap = (issued - written.replace(tzinfo=written.tzinfo or UTC)).total_seconds()
    slack = 60 if has_clock(written) and not written.second else 2  # a spreadsheet drops seconds
    return abs(gap) < 15 * 3600 and (gap + 2) % 1800 <= slack + 2


def issued_near(post_id: str, written: datetime) -> bool:
    """Whether the id, perhaps rounded to three digits, fits this date on X."""
    try:
        issued = issued_at(f"{float(post_id.replace(',', '.')):.0f}")
    except ValueError:
        return False
    return bool(issued and abs((issued.date() - written.date()).days) <= 15)


def issued_at(post_id: str) -> datetime | None:
    """The second that X wrote into the id, if it has the shape of one of X's."""
    if not _SNOWFLAKE.fullmatch(post_id):
        return None
    return datetime.fromtimestamp(((int(post_id) >> 22) + _SNOWFLAKE_START) // 1000, UTC)
