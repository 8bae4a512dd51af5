"""What a page asks about its visitor. The gate has already checked who that is."""

import streamlit as st

from chunav_core.roles import LOCAL, Role
from chunav_core.roles import Visitor as Visitor
from chunav_dashboard.plain import in_markdown
from chunav_dashboard.server import current_site

_SIGN_OUT = '<form method="post" action="/sign-out"><button>Sign out</button></form>'


def current_visitor() -> Visitor:
    """Call it in a script, fragment or widget callback; a deferred download has no visitor.

    Under AppTest, serve a `Site(accounts=True)` and give `AppTest.user` a name and a role.
    """
    if not current_site().accounts:
        return LOCAL
    return Visitor(str(st.user["name"]), st.user["role"])  # type: ignore[arg-type]


def require(role: Role) -> Visitor:
    """Stops the script, and says why, unless the visitor has this role or a higher one."""
    visitor = current_visitor()
    if not visitor.may(role):
        st.warning(f"This needs the role {role}, and yours is {visitor.role}. Ask an admin.")
        st.stop()
    return visitor


def account_menu() -> None:
    """Who is signed in, and sign-out, in the current container. Nothing, without accounts."""
    if current_site().accounts:
        visitor = current_visitor()
        st.caption(f"Signed in as {in_markdown(visitor.name)} ({visitor.role})")
        st.html(_SIGN_OUT)
