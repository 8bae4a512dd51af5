"""The campaign as X queries, and the stream's rules kept in step with it."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from chunav_core.campaign import Campaign
from chunav_core.settings.filter import FilterSettings
from chunav_core.text import WORD
from chunav_ingest.sources.feed import Feed
from chunav_ingest.sources.source import Trouble
from chunav_ingest.sources.terms import hashtag_spellings, split_terms, state_names
from chunav_ingest.sources.web import Api

_PATH = "/2/tweets/search/stream/rules"
_LONGEST = 512  # recent search's limit, so that one set of queries serves the stream too
_IN_INDIA = " (India OR Indian OR lang:hi OR lang:ta OR place_country:IN)"


def queries(campaign: Campaign, now: datetime) -> list[str]:
    if campaign.sources.x.rules:
        return list(dict.fromkeys(campaign.sources.x.rules))
    indian, worldwide = split_terms(campaign)
    return [*_pack(_terms(indian, now), ""), *_pack(_terms(worldwide, now), _IN_INDIA)]


def sync_rules(api: Api, feed: Feed, wanted: list[str], tag: str) -> None:
    """Rules belong to the whole project, so only those with our tag are ever deleted."""
    present = api.json(feed, _PATH).get("data") or []
    values = {rule["value"] for rule in present}
    stale = [r["id"] for r in present if r.get("tag") == tag and r["value"] not in wanted]
    missing = [{"value": value, "tag": tag} for value in wanted if value not in values]
    if stale:
        _change(api, feed, {"delete": {"ids": stale}})
    if missing:
        _change(api, feed, {"add": missing})


def _change(api: Api, feed: Feed, change: dict[str, object]) -> None:
    for error in api.json(feed, _PATH, body=change).get("errors") or ():
        if error.get("title") != "DuplicateRule":
            cause = error.get("details") or error.get("detail") or error.get("title")
            raise Trouble(f"X refused a rule: {cause} {error.get('value', '')}".strip(), 400)


def _terms(settings: FilterSettings, now: datetime) -> Iterator[str]:
    tags = list(settings.hashtags)
    if settings.state_hashtags:
        tags += [f"{state}{word}" for state in state_names() for word in ("Elections", "Polls")]
    yield from (f"#{tag}" for tag in hashtag_spellings(tags, now))
    for keyword in settings.keywords:
        # Quoted words cannot be read as operators. X has no wildcard: the plural is what we can do.
        words = " ".join(WORD.findall(keyword))
        yield f'"{words}"'
        if keyword.endswith("*") and words.isascii():
            yield f'"{words}s"'


def _pack(terms: Iterable[str], ending: str) -> Iterator[str]:
    held: list[str] = []
    for term in dict.fromkeys(terms):
        if held and len(" OR ".join([*held, term])) + len(f"(){ending}") > _LONGEST:
            yield f"({' OR '.join(held)}){ending}"
            held = []
        held.append(term)
    if held:
        yield f"({' OR '.join(held)}){ending}"
