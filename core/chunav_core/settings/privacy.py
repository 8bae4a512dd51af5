"""`[privacy]`: how long text and identities are kept."""

from chunav_core.settings import Section


class PrivacySettings(Section, frozen=True):
    pass
