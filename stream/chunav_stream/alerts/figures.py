"""What an alarm says of its series and its posts."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from chunav_core.campaign import Campaign
from chunav_core.states import STATES
from chunav_store.database import Database
from chunav_store.topics import topic_labels

_TARGETS = {
    "individual": "individuals",
    "organization": "organisations",
    "community": "communities",
    "other": "other targets",
}


class Describer:
    def __init__(self, database: Database, campaign: Campaign) -> None:
        self._topics = topic_labels(database)
        self._actors = {id: actor.name for id, (_, actor) in campaign.actors.enabled().items()}

    def series(self, series: str) -> str:
        match series.split(":", 1):
            case ["state", code]:
                return f"flagged posts in {STATES.get(code, code)}"
            case ["target", target]:
                return f"hate aimed at {_TARGETS[target]}"
            case ["actor", id]:
                return f"flagged posts that name {self._actors.get(id, id)}"
            case ["topic", id]:
                return f"flagged posts on the topic {self._topics.get(int(id), id)}"
        return "identity hate" if series == "identity" else "flagged posts overall"

    def posts(self, posts: Sequence[Any]) -> dict[str, Any]:
        """An alarm's `authors`, `actors` and `topic`, from rows of `TOLD_COLUMNS`."""
        actors = Counter(actor for post in posts for actor in post.actors).most_common(3)
        topics = Counter(post.topic for post in posts if post.topic).most_common(1)
        return {
            "authors": len({post.account for post in posts if post.account}) or None,
            "actors": [self._actors.get(id, id) for id, _ in actors],
            "topic": self._topics.get(topics[0][0]) if topics else None,
        }


def main_states(posts: Sequence[Any], share: float) -> list[str]:
    """The states that hold at least that share of the posts."""
    counts = Counter(post.state for post in posts if post.state)
    return sorted(state for state, count in counts.items() if count >= share * len(posts))
