"""`[election]`: polling days and the map."""

from chunav_core.settings import Section


class ElectionSettings(Section, frozen=True):
    pass
