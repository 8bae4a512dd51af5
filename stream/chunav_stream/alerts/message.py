"""What a person, or a program, is told about an incident."""

from datetime import datetime
from typing import Any, Literal, NamedTuple

import msgspec
import regex

from chunav_core.campaign import Campaign
from chunav_core.settings.alerts import HEALTH_KINDS
from chunav_core.states import STATES
from chunav_core.text import LINK, MENTION
from chunav_store.alerts.incidents import Alarm, Incident

Event = Literal["opened", "updated", "resolved", "test"]
_MOST_OTHERS = 6
_CONTROL = regex.compile(r"[\s\p{Cc}\p{Bidi_Control}]+")
_DOT_IN_ADDRESS = regex.compile(r"(?<=\w)\.(?=[^\W\d]{2})")
_INTERNAL = ("related", "post", "seen_at")


class Message(NamedTuple):
    """`id` is the same each time that one message is tried."""

    id: str
    event: Event
    title: str
    body: str
    incident: dict[str, Any] | None = None


def compose(
    id: str, event: Event, incident: Incident, example: str, campaign: Campaign, now: datetime
) -> Message:
    lead = incident.lead
    link = f"{campaign.alerts.dashboard_url.rstrip('/')}/incidents?id={incident.id}"
    others = [alarm for alarm in incident.alarms if alarm is not lead and alarm.judged]
    since, latest = (_local(time, campaign) for time in (lead.since, lead.latest))
    lines = {
        "": summary(lead),
        "When": f"since {since}" if incident.kind in HEALTH_KINDS else f"{since} to {latest}",
        "Resolved": incident.resolved_at and _local(incident.resolved_at, campaign),
        "Where": ", ".join(STATES.get(state, state) for state in incident.states),
        "Top actors": inert(", ".join(lead.actors)),
        "Topic": inert(lead.topic or ""),
        "Note": inert(lead.note or ""),
        "Post": example and f"“{inert(example)}”",
        "Acknowledged by": inert(incident.acknowledged_by or ""),
    }
    body = [f"{label}: {text}" if label else text for label, text in lines.items() if text]
    body += [f"Also: {inert(alarm.title)}. {summary(alarm)}" for alarm in others[:_MOST_OTHERS]]
    if len(others) > _MOST_OTHERS:
        body.append(f"And {len(others) - _MOST_OTHERS} more alarms.")
    prefix = {"updated": "Update: ", "resolved": "Resolved: "}.get(event, "")
    title = f"{prefix}{inert(lead.title)} (incident {incident.id})"
    return Message(
        id, event, title, "\n".join([*body, link]), as_data(incident, now) | {"url": link}
    )


def trial_message(campaign: Campaign, now: datetime) -> Message:
    body = f"Alerts for {campaign.name} will arrive here. Sent {_local(now, campaign)}."
    link = campaign.alerts.dashboard_url
    return Message(f"test-{now.timestamp()}", "test", "Test from Chunav Watch", f"{body}\n{link}")


def summary(alarm: Alarm) -> str:
    authors = f" from {_count(alarm.authors, 'account')}" if alarm.authors else ""
    if alarm.judged and alarm.expected:
        return (
            f"{alarm.posts:,} flagged{authors}, against {alarm.expected:,.1f} expected: "
            f"{alarm.posts / alarm.judged:.1%} of {alarm.judged:,} posts, "
            f"normally {alarm.expected / alarm.judged:.1%}."
        )
    return f"{_count(alarm.posts, 'post')}{authors}." if alarm.posts else ""


def as_data(incident: Incident, now: datetime) -> dict[str, Any]:
    alarms = [
        {name: value for name, value in msgspec.structs.asdict(a).items() if name not in _INTERNAL}
        for a in incident.alarms
    ]
    return {
        "id": incident.id,
        "kind": incident.kind,
        "status": incident.status(now),
        "states": incident.states,
        "opened_at": incident.opened_at,
        "resolved_at": incident.resolved_at,
        "acknowledged_by": incident.acknowledged_by,
        "alarms": alarms,
    }


def inert(text: str) -> str:
    """One short line with nothing that a chat app would make into a link or a mention."""
    text = _CONTROL.sub(" ", MENTION.sub("[handle]", LINK.sub("[link]", text))).strip()
    text = _DOT_IN_ADDRESS.sub("[.]", text.replace("://", "[:]//"))
    return text if len(text) <= 300 else f"{text[:300]}…"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _local(time: datetime, campaign: Campaign) -> str:
    return f"{time.astimezone(campaign.zone):%d %b %H:%M %Z}"
