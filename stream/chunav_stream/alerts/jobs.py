"""The periodic work of alerting."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from chunav_core.campaign import Campaign
from chunav_core.settings.alerts import PHRASE_KINDS, Kind
from chunav_core.watch import Watch
from chunav_store.alerts.incidents import Alarm
from chunav_store.alerts.phrase_hits import scan_posts
from chunav_store.database import Database
from chunav_stream.alerts.channels import open_channel
from chunav_stream.alerts.delivery import deliver
from chunav_stream.alerts.health import source_alarms, worker_alarms
from chunav_stream.alerts.incidents import reconcile
from chunav_stream.alerts.posts import copy_alarms, phrase_alarms
from chunav_stream.alerts.spikes import SpikeFinder
from chunav_stream.periodic import Job

_PROMPT, _REGULAR = timedelta(seconds=3), timedelta(seconds=30)
_OLDEST_POST = timedelta(hours=24)  # that can raise a phrase alarm
_MOST_PAGES = 20  # of posts to search before telling what has been found
_SETTLING = timedelta(minutes=2)  # for sources and workers to report after a restart


def alert_jobs(
    database: Database,
    campaign: Campaign,
    clock: Callable[[], datetime] = lambda: datetime.now(UTC),
) -> list[Job]:
    """Raises ChunavError if a channel is not set up: better now than when it is needed.

    Each channel has a job of its own, so that one that hangs holds up no other.
    """
    settings, started, watch = campaign.alerts, clock(), Watch(campaign.alerts)

    def check(kind: Kind, find: Callable[[datetime], Sequence[Alarm]]) -> None:
        now = clock()
        reconcile(database, settings, kind, find(now), now)

    def check_phrases() -> None:
        for _ in range(_MOST_PAGES):
            if not scan_posts(database, watch.find, clock() - _OLDEST_POST, clock()):
                break
        for kind in PHRASE_KINDS:
            check(kind, partial(phrase_alarms, database, campaign, kind))

    def check_health() -> None:
        if clock() - started >= _SETTLING:
            check("source", partial(source_alarms, database, settings, started))
            check("worker", partial(worker_alarms, database, settings))

    find_spikes = SpikeFinder(database, campaign)
    find_copies = partial(copy_alarms, database, campaign)
    return [
        Job("alerts: spikes", _REGULAR, partial(check, "spike", find_spikes)),
        Job("alerts: phrases", _PROMPT, check_phrases),
        Job("alerts: copies", _REGULAR, partial(check, "copies", find_copies)),
        Job("alerts: health", _REGULAR, check_health),
        *(
            Job(
                f"alerts: to {channel.name}",
                _PROMPT,
                partial(deliver, database, campaign, channel.name, open_channel(channel), clock),
            )
            for channel in settings.channels
        ),
    ]
