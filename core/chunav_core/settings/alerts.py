"""`[alerts]`: when to raise an incident, and whom to tell."""

from chunav_core.settings import Section


class AlertSettings(Section, frozen=True):
    pass
