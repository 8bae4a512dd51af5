"""`[sources]`: where live posts come from."""

from chunav_core.settings import Section


class SourceSettings(Section, frozen=True):
    pass
