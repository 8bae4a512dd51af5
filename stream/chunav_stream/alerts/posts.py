"""Alarms about particular posts: a phrase in one, or one message pasted by many."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from chunav_core.campaign import Campaign
from chunav_core.settings.alerts import Kind
from chunav_core.states import STATES
from chunav_store.alerts.alarming_posts import pasted_posts
from chunav_store.alerts.incidents import Alarm
from chunav_store.alerts.phrase_hits import recent_hits
from chunav_store.database import Database
from chunav_store.writing.messages import former_names
from chunav_stream.alerts.figures import Describer, main_states

WINDOW = timedelta(hours=1)
_TITLES = {"violence": "Possible call to violence", "watch": "Watch phrase"}


def phrase_alarms(database: Database, campaign: Campaign, kind: Kind, now: datetime) -> list[Alarm]:
    """One for each state that has had a hit within the hour, showing its newest."""
    by_state = _grouped(recent_hits(database, kind, now - WINDOW), "state")
    if not by_state:
        return []
    describe = Describer(database, campaign)
    return [
        Alarm(
            key=f"{kind}:{state or ''}",
            title=_TITLES[kind] + (f" in {STATES[state]}" if state else ""),
            since=min(hit.created_at for hit in hits),
            latest=hits[-1].found_at,
            states=[state] if state else [],
            posts=len(hits),
            post=hits[-1].seq,
            note=f"Matched: {hits[-1].phrase}",
            **describe.posts(hits),
        )
        for state, hits in by_state.items()
    ]


def copy_alarms(database: Database, campaign: Campaign, now: datetime) -> list[Alarm]:
    pasted = pasted_posts(database, now - WINDOW, now, campaign.alerts.copy_accounts)
    describe = Describer(database, campaign)
    return [
        Alarm(
            key=f"copies:{message}",
            title="One flagged message pasted by many accounts",
            since=copies[0].created_at,
            latest=copies[-1].created_at,
            states=main_states(copies, share=0.2),
            posts=len(copies),
            post=copies[-1].seq,
            related=[f"copies:{name}" for name in former_names(database, message)],
            **describe.posts(copies),
        )
        for message, copies in _grouped(pasted, "message").items()
    ]


def _grouped(posts: Iterable[Any], column: str) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for post in posts:
        groups[getattr(post, column)].append(post)
    return groups
