"""Which posts an incident is about."""

from datetime import timedelta

import sqlalchemy as sa

from chunav_store.alerts.incidents import Alarm, Incident
from chunav_store.alerts.series import posted_within
from chunav_store.schema.alerts import phrase_hits
from chunav_store.schema.posts import mentions, posts

_LOOK_BACK = timedelta(hours=1)  # as far as a check for phrases or copies looks


def in_incident(incident: Incident) -> sa.ColumnElement[bool]:
    """A condition on `posts`. No post is in an incident about a feed's health."""
    # One state's surge can lift the overall rate, and that puts no other state's posts in it.
    alarms = [alarm for alarm in incident.alarms if alarm.is_of_state] or incident.alarms
    return sa.or_(sa.false(), *(_in_alarm(incident, alarm) for alarm in alarms))


def _in_alarm(incident: Incident, alarm: Alarm) -> sa.ColumnElement[bool]:
    # An alarm's `since` moves on while it lasts, and the incident's opening does not.
    earliest = incident.opened_at - _LOOK_BACK
    _, _, subject = alarm.key.partition(":")
    match incident.kind:
        case "spike":
            start = min(alarm.since, incident.opened_at)
            during = posted_within(int(start.timestamp()), int(alarm.latest.timestamp()))
            return sa.and_(posts.c.hate, *during, _in_series(alarm.key))
        case "violence" | "watch":
            hits = sa.select(phrase_hits.c.seq).where(phrase_hits.c.kind == incident.kind)
            hits = hits.where(phrase_hits.c.found_at.between(earliest, alarm.latest))
            return posts.c.seq.in_(hits) & (posts.c.state == (subject or None))
        case "copies":
            example = sa.select(posts.c.message).filter_by(seq=alarm.post).correlate(None)
            copy = (posts.c.message == subject) | (posts.c.message == example.scalar_subquery())
            pasted = posts.c.created_at.between(min(alarm.since, earliest), alarm.latest)
            return sa.and_(posts.c.hate, posts.c.original.is_(None), copy, pasted)
    return sa.false()


def _in_series(series: str) -> sa.ColumnElement[bool]:
    match series.split(":", 1):
        case ["state" | "target" as column, value]:
            return posts.c[column] == value
        case ["topic", id]:
            return posts.c.topic == int(id)
        case ["actor", id]:
            return sa.exists().where(mentions.c.actor == id, mentions.c.seq == posts.c.seq)
        case ["identity"]:
            return posts.c.identity_hate == sa.true()
    return sa.true()
