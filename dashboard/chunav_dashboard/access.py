"""What a page asks about its visitor. The gate has already checked who that is."""

from typing import cast
from urllib.parse import unquote

import streamlit as st

from chunav_core.roles import LOCAL, Role, Visitor
from chunav_dashboard.gate.forms import PASSWORD, SIGN_OUT
from chunav_dashboard.plain import in_markdown
from chunav_dashboard.server import current_site
from chunav_dashboard.theme import BLUE

_MENU = (
    f'<form method="post" action="{SIGN_OUT}" style="font-size: .875rem; color: {BLUE}">'
    '<button style="padding: 0; border: 0; background: none; color: inherit; '
    'text-decoration: underline">Sign out</button> · '
    f'<a href="{PASSWORD}" style="color: inherit">Change password</a></form>'
)


def current_visitor() -> Visitor:
    """Call it in a script, fragment or widget callback; a deferred download has no visitor.

    Under AppTest, serve a `Site(accounts=True)` and give `AppTest.user` a name and a role.
    """
    if not current_site().accounts:
        return LOCAL
    return Visitor(unquote(str(st.user["name"])), cast(Role, st.user["role"]))


def require(role: Role) -> Visitor:
    """Stops the script, and says why, unless the visitor has this role or a higher one."""
    visitor = current_visitor()
    if not visitor.may(role):
        st.warning(f"This needs the role {role}, and yours is {visitor.role}. Ask an admin.")
        st.stop()
    return visitor


def handles_switch() -> None:
    """Even those who may see handles get pseudonyms until they ask, as a screen gets shared."""
    if current_visitor().may("reviewer"):
        st.toggle("Show handles", key="handles")


def shows_handles() -> bool:
    return current_visitor().may("reviewer") and bool(st.session_state.get("handles"))


def account_menu() -> None:
    """Who is signed in, and sign-out, in the current container. Nothing, without accounts."""
    if current_site().accounts:
        visitor = current_visitor()
        st.caption(f"Signed in as {in_markdown(visitor.name)} ({visitor.role})")
        st.html(_MENU)
