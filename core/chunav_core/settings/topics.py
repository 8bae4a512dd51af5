"""`[topics]`: the topic model."""

from typing import Annotated

from msgspec import Meta

from chunav_core.settings import Section


class TopicSettings(Section, frozen=True):
    count: Annotated[int, Meta(ge=2, le=100)]
    narratives: Annotated[int, Meta(ge=0, le=100)]
    update_seconds: Annotated[float, Meta(ge=1, le=86_400)]
