"""What the commands and the Python API can ask of the selected posts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, TypedDict
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from chunav.options import open_campaign
from chunav.questions import parse_actors, parse_selection
from chunav.saving import saving
from chunav_core.campaign import Campaign
from chunav_core.errors import ChunavError
from chunav_store.database import Database
from chunav_store.questions.browse import named_actors
from chunav_store.questions.copies import (
    SPREAD_MEASURES,
    Message,
    find_message,
    most_pasted,
    with_spreads,
)
from chunav_store.questions.export import (
    MEDIA_TYPES,
    ExportFormat,
    export_posts,
    post_columns,
    post_row,
)
from chunav_store.questions.groups import Grouping
from chunav_store.questions.listing import all_posts, find_posts
from chunav_store.questions.selection import Selection
from chunav_store.questions.snapshot import snapshot
from chunav_store.questions.trends import MEASURES, trends

Several = str | Iterable[str] | None
Table = tuple[list[str], list[dict[str, Any]]]  # columns and rows
_AS_GIVEN = ("identity_hate", "fake", "flagged")


class Filters(TypedDict, total=False):
    since: str | date | None
    until: str | date | None
    state: Several
    topic: int | Iterable[int] | Several
    language: Several
    source: Several
    search: str
    message: str
    target: Several
    actor: Several
    severity: Several
    identity_hate: bool
    fake: bool
    flagged: bool


class Question(NamedTuple):
    database: Database
    selection: Selection
    zone: ZoneInfo

    @classmethod
    @contextmanager
    def asked(
        cls, db: str, campaign_file: Path | None, filters: Mapping[str, Any]
    ) -> Iterator["Question"]:
        """Holds the database open."""
        campaign = open_campaign(campaign_file)
        with closing(Database(db, must_exist=True)) as database:
            yield cls.of(database, campaign, filters)

    @classmethod
    def of(cls, database: Database, campaign: Campaign, filters: Mapping[str, Any]) -> "Question":
        """Read `Filters` as users type them."""
        if unknown := filters.keys() - Filters.__annotations__.keys():
            known = ", ".join(Filters.__annotations__)
            raise ChunavError(f"{min(unknown)!r} is not a filter: {known}")
        given = {name: value for name, value in filters.items() if value is not None}
        since, until = (str(given.pop(end)) if end in given else None for end in ("since", "until"))
        plain: dict[str, Any] = {name: bool(given.pop(name, False)) for name in _AS_GIVEN}
        plain["search"] = str(given.pop("search", "")).strip()
        if message := str(given.pop("message", "")).strip():
            plain["message"] = find_message(database, message)
        lists = {name: as_words(value) for name, value in given.items()}
        if actors := lists.pop("actor", None):
            plain["actor"] = parse_actors(actors, campaign.actors, named_actors(database))
        selection = parse_selection(since, until, lists, campaign.zone)
        return cls(database, replace(selection, **plain), campaign.zone)

    def rates(self, by: Sequence[Grouping], *, copies: bool) -> Table:
        database, selection, zone = self
        columns = [*by, *MEASURES, *(["mentions"] if selection.actor or "actor" in by else [])]
        with snapshot(database) as frozen:
            found = trends(frozen, by, selection, zone)
            if copies:
                return [*columns, *SPREAD_MEASURES], with_spreads(frozen, found, selection, zone)
        return columns, [trend.as_row() for trend in found]

    def messages(self, most: int, *, identities: bool) -> Table:
        pasted = most_pasted(self.database, self.selection, most, identities=identities)
        rows = [m._asdict() | {"first_at": m.first_at.astimezone(self.zone)} for m in pasted]
        return list(Message._fields), rows

    def posts(self, most: int | None, *, identities: bool, grouped: bool) -> Table:
        database, selection, zone = self
        columns = post_columns(identities=identities, grouped=grouped)
        found = (
            all_posts(database, selection, identities=identities, grouped=grouped)
            if most is None
            else find_posts(database, selection, identities=identities, limit=most, grouped=grouped)
        )
        return columns, [post_row(post, columns, zone) for post in found]

    def export(
        self, path: Path, format: ExportFormat | None, *, identities: bool, grouped: bool
    ) -> int:
        database, selection, zone = self
        chosen: Any = format or ("csv" if str(path) == "-" else path.suffix[1:].lower())
        if chosen not in MEDIA_TYPES:
            endings = ", ".join(f".{name}" for name in MEDIA_TYPES)
            raise ChunavError(f"{path} must end in one of {endings}, unless a format is given")
        if path.resolve() == Path(database.url.database or "").resolve():
            raise ChunavError(f"{path} is the database itself")
        with saving(path) as stream:
            return export_posts(
                database,
                selection,
                stream,
                chosen,
                identities=identities,
                zone=zone,
                grouped=grouped,
            )


def as_words(value: Any) -> list[str]:
    """One value or several."""
    is_several = isinstance(value, Iterable) and not isinstance(value, str)
    return [str(one) for one in (value if is_several else [value])]
