"""The invented election's campaign, in which no real party, leader or community is an actor."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from chunav.demo.election import SURGE_STATE, load
from chunav_core.campaign import Campaign, load_campaign
from chunav_core.settings.actors import Actor, ActorSettings

_DAY = timedelta(days=1)


def demo_campaign(now: datetime) -> Campaign:
    campaign = load_campaign()
    today = now.astimezone(campaign.zone).date()
    polling_days = {"Punjab": today - _DAY, "Tamil Nadu": today - _DAY, SURGE_STATE: today + _DAY}
    return replace(
        campaign,
        name="An invented election",
        election=replace(campaign.election, polling_days=polling_days),
        actors=ActorSettings((), *map(_actors, ("party", "leader", "community"))),
    )


def _actors(kind: str) -> dict[str, Actor]:
    """Each language lists the same names in the same order, English first."""
    names = (language["names"][kind] for language in load("sentences")["languages"].values())
    return {
        name.lower().replace(" ", "-"): Actor(name, tuple(aliases))
        for name, *aliases in zip(*names, strict=True)
    }
