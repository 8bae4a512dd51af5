"""An invented election: fictional parties, people and communities in real states."""

import math
import tomllib
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

from chunav_core.post import Post

SURGE_STATE = "Bihar"

_POSTS_PER_MINUTE = 3.7  # on average over a day
_EXTRA_SURGE_POSTS_PER_MINUTE = 4
_PEAK_HOUR = 17
_NOISE_SHARE = 0.04
_USUAL_ABUSE_SHARE, _SURGE_ABUSE_SHARE = 0.08, 0.6
_USUAL_TARGETS = {"leader": 5, "party": 4, "community": 1}
_SURGE_TARGETS = {"leader": 1, "party": 1, "community": 6}
_STATE_CLUES = {"hashtag": 50, "town": 20, "profile": 15, "none": 15}
_AUTHORS_PER_STATE = 400
_MINUTE = timedelta(minutes=1)
_INDIA = ZoneInfo("Asia/Kolkata")


def invent_posts(
    start: datetime,
    end: datetime,
    seed: int = 0,
    *,
    surge_from: datetime | None = None,
    pace: float = 1.0,
) -> Iterator[Post]:
    """The posts from `start` up to, but not including, `end`, in time order.

    There are some 5,300 a day, times `pace`. From `surge_from` on, `SURGE_STATE` posts more, and
    far more abuse, mostly against one community. Each minute is drawn from its own seed, so it
    does not matter how a span is cut into calls. Times must carry a zone.
    """
    minute = start.astimezone(UTC).replace(second=0, microsecond=0)
    while minute < end:
        surging = surge_from is not None and minute >= surge_from
        posts = _invent_minute(minute, seed, surging, pace)
        yield from (post for post in posts if start <= post.created_at < end)
        minute += _MINUTE


def _invent_minute(minute: datetime, seed: int, surging: bool, pace: float) -> Iterator[Post]:
    random = Random(f"{seed} {minute.isoformat()}")
    usual = _POSTS_PER_MINUTE * _daily_cycle(minute)
    extra = _EXTRA_SURGE_POSTS_PER_MINUTE if surging else 0
    count = int((usual + extra) * pace + random.random())
    weights = {name: state["weight"] for name, state in load("states").items()}
    for millisecond in sorted(random.sample(range(60_000), count)):
        time = minute + timedelta(milliseconds=millisecond)
        state = SURGE_STATE if random.uniform(0, usual + extra) < extra else _pick(random, weights)
        text, location = _compose(random, state, time.year, surging and state == SURGE_STATE)
        yield Post(
            source="demo",
            id=f"{seed}-{minute:%Y%m%d%H%M}-{millisecond:05}",
            text=text,
            created_at=time,
            author=f"invented_{list(weights).index(state)}_{random.randrange(_AUTHORS_PER_STATE)}",
            location=location,
        )


def _daily_cycle(time: datetime) -> float:
    """How busy India is: 1 on average, 1.6 in the late afternoon, 0.4 before dawn."""
    local = time.astimezone(_INDIA)
    return 1 + 0.6 * math.cos((local.hour + local.minute / 60 - _PEAK_HOUR) / 24 * math.tau)


def _compose(random: Random, state_name: str, year: int, surging: bool) -> tuple[str, str | None]:
    """A post's text and its author's profile location."""
    sentences, state = load("sentences"), load("states")[state_name]
    if random.random() < _NOISE_SHARE:
        return random.choice(sentences["noise"]), None

    code = _pick(random, state["languages"])
    state_hashtag = f"#{random.choice(state['hashtags'])}{year}"
    if code in sentences["uncovered"]:
        return f"{random.choice(sentences['uncovered'][code])} {state_hashtag}", None

    language, town = sentences["languages"][code], random.choice(state["towns"])
    clue = _pick(random, _STATE_CLUES)
    text = _remark(random, language, surging)
    if clue == "town":
        text = f"{language['dateline'].format(town=town.get(code, town['Latn']))} {text}"
    hashtag = state_hashtag if clue == "hashtag" else f"#{random.choice(language['hashtags'])}"
    return f"{text} {hashtag}", f"{town['Latn']}, {state_name}" if clue == "profile" else None


def _remark(random: Random, language: Mapping[str, Any], surging: bool) -> str:
    """One or two sentences on a subject, the first perhaps an insult, and the subject's hashtag."""
    subject = random.choice(list(language["subjects"]))
    sentences = random.sample(language["subjects"][subject], random.randint(1, 2))
    names = {slot: random.choice(choices) for slot, choices in language["names"].items()}
    if random.random() < (_SURGE_ABUSE_SHARE if surging else _USUAL_ABUSE_SHARE):
        target = _pick(random, _SURGE_TARGETS if surging else _USUAL_TARGETS)
        sentences[0] = random.choice(language["insults"][target])
        if surging:
            names["community"] = language["names"]["community"][0]
    text = " ".join(sentences).format(number=random.randint(10, 60), **names)
    return f"{text} #{random.choice(load('sentences')['subject_hashtags'][subject])}"


def _pick(random: Random, weights: Mapping[str, float]) -> str:
    return random.choices(list(weights), list(weights.values()))[0]


@cache
def load(name: str) -> dict[str, Any]:
    """One of the TOML files beside this one."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
