"""The sections of a campaign. Each one's defaults are in `data/campaign/`, under its name."""

import msgspec


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A ValueError from `__post_init__` reaches the user, with the section's name."""
