"""Who may do what."""

from typing import Literal, NamedTuple, get_args

# Each role may do all that the ones before it may. Viewers see pseudonyms and change nothing.
# Reviewers see handles and links, review, make evidence, acknowledge and silence. Admins manage
# accounts.
Role = Literal["viewer", "reviewer", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
TokenRole = Literal["viewer", "reviewer"]  # the HTTP API only reads, so it has no admin


class Visitor(NamedTuple):
    """A person at the dashboard, or the holder of an API token."""

    name: str
    role: Role

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


LOCAL = Visitor("local", "admin")  # the one person at a machine that needs no sign-in
