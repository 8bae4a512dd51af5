"""`[privacy]`: how long text and identities are kept."""

from typing import Annotated

from msgspec import Meta

from chunav_core.settings import Section


class PrivacySettings(Section, frozen=True):
    retention_days: Annotated[int, Meta(ge=0, le=36_500)]
