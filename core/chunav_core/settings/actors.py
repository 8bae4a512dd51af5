"""`[actors]`: parties, leaders and communities."""

from chunav_core.settings import Section


class ActorSettings(Section, frozen=True):
    pass
