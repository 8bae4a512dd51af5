"""`[alerts]`: when to raise an incident, and whom to tell."""

from typing import Annotated, Literal

from msgspec import Meta

from chunav_core.settings import Section
from chunav_core.states import find_state
from chunav_core.text import WORD, normalise

Kind = Literal["spike", "violence", "watch", "copies", "source", "worker"]
PHRASE_KINDS: tuple[Kind, ...] = ("violence", "watch")
POST_KINDS: tuple[Kind, ...] = (*PHRASE_KINDS, "copies")
HEALTH_KINDS: tuple[Kind, ...] = ("source", "worker")
FEWEST_FALSE_ALARMS, MOST_FALSE_ALARMS = 0.0001, 5.0

_Minutes = Annotated[float, Meta(gt=0, le=10_080)]
_Variable = Annotated[str, Meta(pattern=r"^[A-Z_][A-Z0-9_]*$")]
_Phrases = Annotated[tuple[str, ...], Meta(max_length=2_000)]


class ChannelSettings(Section, frozen=True):
    """An empty `states` or `kinds` allows all."""

    name: Annotated[str, Meta(pattern=r"^[\w. -]{1,40}$")]
    url_env: _Variable
    type: Literal["apprise", "webhook"] = "apprise"
    secret_env: _Variable | None = None
    states: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ()

    def __post_init__(self) -> None:
        if (self.type == "webhook") != bool(self.secret_env):
            raise ValueError('`secret_env` and `type = "webhook"` go together')
        for state in self.states:
            if not find_state(state):
                raise ValueError(f"{state!r} in `states` is not a state, such as Punjab or IN-PB")

    def wants(self, kind: Kind, states: list[str]) -> bool:
        """A dead feed or a slow worker concerns every state."""
        if self.kinds and kind not in self.kinds:
            return False
        is_local = self.states and kind not in HEALTH_KINDS
        return not is_local or any(find_state(state) in states for state in self.states)


class AlertSettings(Section, frozen=True):
    false_alarms_per_week: Annotated[float, Meta(ge=FEWEST_FALSE_ALARMS, le=MOST_FALSE_ALARMS)]
    dashboard_url: Annotated[str, Meta(pattern=r"^https?://[^\s?#]+$")]
    update_minutes: Annotated[float, Meta(ge=0, le=45)]
    messages_per_hour: Annotated[int, Meta(ge=1, le=10_000)]
    copy_accounts: Annotated[int, Meta(ge=2, le=1_000_000)]
    source_down_minutes: _Minutes
    source_quiet_minutes: _Minutes
    worker_lag_minutes: _Minutes
    watch_phrases: _Phrases
    violence_phrases: _Phrases
    channels: tuple[ChannelSettings, ...] = ()

    def __post_init__(self) -> None:
        for key in ("watch_phrases", "violence_phrases"):
            for phrase in getattr(self, key):
                if not WORD.search(normalise(phrase)):
                    raise ValueError(f"{phrase!r} in `{key}` has no word in it")
        if len({channel.name for channel in self.channels}) < len(self.channels):
            raise ValueError("two `channels` have the same name")
