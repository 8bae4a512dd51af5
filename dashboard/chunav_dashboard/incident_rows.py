"""Incidents and feeds in a line each, as several pages list them."""

from collections.abc import Iterable
from datetime import UTC, datetime

from markupsafe import Markup

from chunav_dashboard import markup
from chunav_dashboard.markup import Tone
from chunav_dashboard.server import Site
from chunav_dashboard.wording import ago, count, when
from chunav_store.alerts.incidents import Alarm, Incident
from chunav_store.alerts.vitals import Feed, Vitals

_URGENCY = ("violence", "spike", "watch", "source", "worker", "copies")
_TONES: dict[str, Tone] = {"open": "alarm", "acknowledged": "cool", "live": "cool", "quiet": "warm"}


def most_urgent_first(incidents: Iterable[Incident]) -> list[Incident]:
    now = datetime.now(UTC)
    return sorted(incidents, key=lambda i: (i.status(now) != "open", _URGENCY.index(i.kind), -i.id))


def status_chip(incident: Incident) -> Markup:
    status = incident.status(datetime.now(UTC))
    return markup.chip(status.capitalize(), _TONES.get(status, "plain"))


def incident_row(site: Site, incident: Incident) -> Markup:
    lead = incident.lead
    detail = f"{figures(lead)} Since {when(site, lead.since)}."
    return markup.row(f"incidents?id={incident.id}", lead.title, detail, status_chip(incident))


def figures(alarm: Alarm) -> str:
    accounts = f" from {count(alarm.authors, 'account')}" if alarm.authors else ""
    if alarm.expected is not None:
        return f"{alarm.posts:,} flagged{accounts}, where {alarm.expected:,.0f} would be normal."
    return f"{count(alarm.posts, 'post')}{accounts}." if alarm.posts else ""


def feed_row(feed: Feed) -> Markup:
    detail = f"Last post: {ago(feed.last_post)}. Last reached: {ago(feed.last_contact)}."
    badge = markup.chip(feed.status.capitalize(), _TONES.get(feed.status, "alarm"))
    return markup.row(None, feed.name, f"{detail} {feed.error or ''}", badge)


def troubles(vitals: Vitals) -> list[str]:
    """Every reason why quiet may not mean calm."""
    found = [f"{feed.name} is {feed.status}" for feed in vitals.feeds if feed.status != "live"]
    found += [f"the worker {name} is behind" for name in vitals.behind]
    if not vitals.feeds:
        found.append("no live source is on")
    if not vitals.is_checking:
        found.append("nothing is checking for spikes")
    return found


def health(vitals: Vitals) -> str:
    if found := troubles(vitals):
        return f"Quiet may not mean calm: {'; '.join(found)}."
    return "Every feed is live, and spikes are being checked for."
