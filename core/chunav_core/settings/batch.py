"""`[batch]`: how many posts are classified at once."""

from typing import Annotated

from msgspec import Meta

from chunav_core.settings import Section


class BatchSettings(Section, frozen=True):
    size: Annotated[int, Meta(ge=1, le=10_000)]
    wait_seconds: Annotated[float, Meta(gt=0, le=60)]
