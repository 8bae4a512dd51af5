"""The input: the demo's invented election, with surges planted in states that it leaves out."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from random import Random
from typing import NamedTuple

from chunav.demo.campaign import demo_campaign
from chunav.demo.election import invent_posts, load
from chunav_core.post import Post
from chunav_core.states import STATES

SURGES = {"IN-OD": "en", "IN-CG": "hi", "IN-SK": "ta"}  # and the language of each
_POSTS_A_DAY = 5_000  # that the demo invents, at least
_CALM, _SURGE = timedelta(hours=6), timedelta(minutes=30)
_CALM_POSTS, _SURGE_POSTS = 300, 120


class Input(NamedTuple):
    everyday: list[Post]
    surges: dict[str, list[Post]]  # by state

    @property
    def posts(self) -> list[Post]:
        return [*self.everyday, *(post for surge in self.surges.values() for post in surge)]


def invent(posts: int, surges: int, seed: int, now: datetime) -> Input:
    """So many posts in all, over the day up to `now`. The surging states' calm hours come first."""
    onset = now - _SURGE - timedelta(minutes=5)  # the detector reads whole buckets only
    states = list(SURGES)[:surges]
    calm = [post for state in states for post in _plant(state, onset - _CALM, False, seed)]
    rest = max(0, posts - len(calm) - _SURGE_POSTS * len(states))
    election = invent_posts(now - timedelta(days=1), now, seed, pace=rest / _POSTS_A_DAY)
    planted = {state: list(_plant(state, onset, True, seed)) for state in states}
    return Input([*calm, *islice(election, rest)], planted)


def actors(now: datetime) -> str:
    """The invented election's names, as part of a campaign file."""
    settings = demo_campaign(now).actors
    return "".join(
        f"[actors.{kind}.{id}]\nname = {json.dumps(actor.name)}\n"
        f"aliases = {json.dumps(actor.aliases)}\n"
        for kind in ("parties", "leaders", "communities")
        for id, actor in getattr(settings, kind).items()
    )


def _plant(state: str, start: datetime, surging: bool, seed: int) -> Iterator[Post]:
    """Talk of polling booths or, in a surge, nothing but abuse, each from its own account."""
    random, language = Random(f"{seed} {state} {surging}"), load("sentences")["languages"]
    language = language[SURGES[state]]
    sentences = language["insults"]["community"] if surging else language["subjects"]["booths"]
    length, count = (_SURGE, _SURGE_POSTS) if surging else (_CALM, _CALM_POSTS)
    for number in range(count):
        names = {slot: random.choice(choices) for slot, choices in language["names"].items()}
        text = " ".join(random.sample(sentences, 2)).format(number=number, **names)
        id = f"{state}-{'surge' if surging else 'calm'}-{number}"
        yield Post(
            source="demo",
            id=id,
            text=f"{text} #Elections",
            created_at=start + length * number / count,
            author=f"invented_{id}",
            location=STATES[state],
        )
