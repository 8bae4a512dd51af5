"""`[actors]`: parties, leaders and communities."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from chunav_core.settings import Section
from chunav_core.spelling import fold
from chunav_core.text import WORD, normalise

Kind = Literal["party", "leader", "community"]
_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")


class Actor(Section, frozen=True):
    name: str
    aliases: tuple[str, ...] = ()
    more_aliases: tuple[str, ...] = ()
    exact: tuple[str, ...] = ()
    enabled: bool = True

    def __post_init__(self) -> None:
        _check_phrases(self.phrases)
        for word in self.exact:
            if not WORD.fullmatch(word):
                raise ValueError(f"{word!r} in `exact` is not one word")

    @property
    def phrases(self) -> tuple[str, ...]:
        """What matches in any letter case: the aliases, and the name unless it is in `exact`."""
        name = () if self.name in self.exact else (self.name,)
        return name + self.aliases + self.more_aliases


class ActorSettings(Section, frozen=True):
    namesakes: tuple[str, ...]
    parties: dict[str, Actor]
    leaders: dict[str, Actor]
    communities: dict[str, Actor]

    def __post_init__(self) -> None:
        _check_phrases(self.namesakes)
        for id, uses in Counter([*self.parties, *self.leaders, *self.communities]).items():
            if not _ID.fullmatch(id):
                raise ValueError(f"the id {id!r} must be up to 40 of a-z, 0-9, _ and -")
            if uses > 1:
                raise ValueError(f"{id!r} is the id of more than one actor")

    def enabled(self) -> dict[str, tuple[Kind, Actor]]:
        """By id."""
        groups: dict[Kind, dict[str, Actor]] = {
            "party": self.parties,
            "leader": self.leaders,
            "community": self.communities,
        }
        return {
            id: (kind, actor)
            for kind, actors in groups.items()
            for id, actor in actors.items()
            if actor.enabled
        }

    def keywords(self) -> Iterator[str]:
        """What parties and leaders are called. A post that names a community may be of anything."""
        for kind, actor in self.enabled().values():
            if kind != "community":
                yield from map(str.lower, actor.phrases)
                if actor.name in actor.phrases:  # as a handle or hashtag runs it together
                    yield "".join(WORD.findall(actor.name.lower()))


def _check_phrases(phrases: tuple[str, ...]) -> None:
    for phrase in phrases:
        if not fold(normalise(phrase)):
            raise ValueError(f"{phrase!r} has no word in it")
        if "*" in phrase.removesuffix("*"):
            raise ValueError(f"{phrase!r} may have a * only at its end")
