"""Turns the alarms that hold now into incidents, and decides who hears of them."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from chunav_core.settings.alerts import PHRASE_KINDS, POST_KINDS, AlertSettings, Kind
from chunav_store.alerts.incidents import Alarm, Incident, Told
from chunav_store.alerts.ledger import ledger
from chunav_store.database import Database

log = logging.getLogger(__name__)
QUIET = timedelta(minutes=10)  # without an alarm, before it is over


def reconcile(
    database: Database, settings: AlertSettings, kind: Kind, alarms: Sequence[Alarm], now: datetime
) -> None:
    """`alarms` is every alarm of this kind that holds at `now`. Repeating it changes nothing."""
    with ledger(database, kind, now) as book:
        if book is None:
            return
        incidents = book.unresolved()
        routed = {incident.id: _route(incident, settings) for incident in incidents}
        for alarm in alarms:
            incident = _home(alarm, incidents)
            if incident is None:
                earlier = next((i for i in book.silenced() if _has(i, alarm.key)), None)
                incident = book.open(silenced_like=earlier)
                incidents.append(incident)
                routed[incident.id] = _route(earlier, settings) if earlier else set()
                log.warning("incident %d: %r", incident.id, alarm.title)
            _record(incident, alarm, now)
        for incident in incidents:
            _expire(incident, now)
            book.save(incident, _to_tell(incident, routed[incident.id], settings, now))


def _has(incident: Incident, key: str) -> bool:
    return any(alarm.key == key for alarm in incident.alarms)


def _home(alarm: Alarm, incidents: Sequence[Incident]) -> Incident | None:
    live = [(incident, [a for a in incident.alarms if a.seen_at]) for incident in incidents]
    for incident, held in live:
        if any(other.key == alarm.key for other in held):
            return incident
    for incident, held in live:
        # Every state shares posts with the overall rate, and that alone must not join two states.
        states = [other for other in held if other.is_of_state and alarm.is_of_state]
        if any(other.key in alarm.related for other in states or held):
            return incident
    return None


def _record(incident: Incident, alarm: Alarm, now: datetime) -> None:
    keys = [other.key for other in incident.alarms]
    place = keys.index(alarm.key) if alarm.key in keys else len(keys)
    for old in incident.alarms[place : place + 1]:
        alarm.states = sorted({*old.states, *alarm.states})
        if alarm.latest <= old.latest and alarm.posts < old.posts:
            alarm = old  # nothing is new: its posts are only sliding out of the window
    incident.alarms[place : place + 1] = [alarm]
    alarm.seen_at = incident.seen_at = now


def _expire(incident: Incident, now: datetime) -> None:
    for alarm in incident.alarms:
        if alarm.seen_at and now - alarm.seen_at >= QUIET:
            alarm.seen_at = None
    if not any(alarm.seen_at for alarm in incident.alarms):
        incident.resolved_at = now


def _route(incident: Incident, settings: AlertSettings) -> set[str]:
    return {c.name for c in settings.channels if c.wants(incident.kind, incident.states)}


def _to_tell(
    incident: Incident, routed_before: set[str], settings: AlertSettings, now: datetime
) -> set[str]:
    """One desk's silence does not keep an incident from a desk that it has just spread to."""
    channels = _route(incident, settings)
    if incident.is_silenced(now) or not _has_news(incident, settings, now):
        return channels - routed_before
    lead = incident.lead
    incident.told = Told(now, incident.states, lead.posts, lead.latest)
    return channels


def _has_news(incident: Incident, settings: AlertSettings, now: datetime) -> bool:
    told, lead = incident.told, incident.lead
    if incident.resolved_at:
        return told is not None and incident.kind not in POST_KINDS
    if told is None:
        return True
    if now - told.at < timedelta(minutes=settings.update_minutes):
        return False
    if incident.kind in PHRASE_KINDS:
        return lead.latest > told.latest  # a new post, which no one has acknowledged
    has_doubled = lead.posts >= 2 * told.posts > 0
    return incident.states != told.states or (has_doubled and not incident.acknowledged_at)
