"""Empties one channel's part of the outbox."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta

from chunav_core.campaign import Campaign
from chunav_core.settings.alerts import POST_KINDS
from chunav_store.alerts import outbox
from chunav_store.alerts.alarming_posts import post_text
from chunav_store.alerts.incidents import get_incident
from chunav_store.database import Database
from chunav_stream.alerts.channels import NotSent, Send
from chunav_stream.alerts.message import Event, Message, compose

log = logging.getLogger(__name__)
_FIRST_WAIT, _LONGEST_WAIT = timedelta(seconds=10), timedelta(minutes=5)
_GIVE_UP_AFTER = timedelta(days=2)


def deliver(
    database: Database, campaign: Campaign, channel: str, send: Send, clock: Callable[[], datetime]
) -> None:
    """Send what is due, until nothing is left or the channel fails."""
    while delivery := _claim(database, campaign, channel, clock()):
        try:
            send(_message(database, campaign, delivery, clock()))
        except NotSent as error:
            log.warning("incident %d did not reach %s: %s", delivery.incident, channel, error)
            wait = min(_FIRST_WAIT * 2 ** min(delivery.attempts - 1, 10), _LONGEST_WAIT)
            is_stale = clock() - delivery.queued_at > _GIVE_UP_AFTER
            outbox.mark_failed(database, delivery, str(error), None if is_stale else clock() + wait)
            return
        outbox.mark_sent(database, delivery, clock())


def _claim(
    database: Database, campaign: Campaign, channel: str, now: datetime
) -> outbox.Delivery | None:
    sent = outbox.sent_since(database, channel, now - timedelta(hours=1))
    full = [kind for kind in POST_KINDS if sent.get(kind, 0) >= campaign.alerts.messages_per_hour]
    return outbox.claim(database, channel, now, not_of=full)


def _message(
    database: Database, campaign: Campaign, delivery: outbox.Delivery, now: datetime
) -> Message:
    """Written as it is sent, so that a message that has waited is still true."""
    incident = get_incident(database, delivery.incident)
    earlier = outbox.deliveries(database, incident.id)
    event: Event = "opened"
    if incident.resolved_at and incident.kind not in POST_KINDS:
        event = "resolved"
    elif any(other.channel == delivery.channel and other.sent_at for other in earlier):
        event = "updated"
    example = post_text(database, incident.lead.post) if incident.lead.post else ""
    id = f"{incident.id}-{delivery.revision}-{delivery.channel}"
    return compose(id, event, incident, example, campaign, now)
