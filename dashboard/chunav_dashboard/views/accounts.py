"""Accounts: who may sign in, and the HTTP API's tokens. For admins."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import get_args

import streamlit as st

from chunav_core.errors import ChunavError
from chunav_core.roles import ROLES, TokenRole, Visitor
from chunav_dashboard.access import require
from chunav_dashboard.plain import in_markdown
from chunav_dashboard.server import Site
from chunav_dashboard.wording import when
from chunav_store.access import accounts, tokens
from chunav_store.access.credentials import invent_password

_OUTCOME = "accounts_outcome"


def draw(site: Site) -> None:
    admin = require("admin")
    st.title("Accounts", anchor=False)
    st.caption(
        "Viewers see pseudonyms and change nothing. Reviewers also see handles and links, review, "
        "make evidence, and answer incidents. Admins also manage this page."
    )
    if not site.accounts:
        st.info(
            "Only this machine can reach this dashboard, so nobody signs in. These accounts apply "
            "once it is started with `--host`, `--allow-host` or `--accounts`."
        )
    st.subheader("People", anchor=False)
    _add_user(site)
    for user in accounts.all_users(site.database):
        _user(site, user, admin)
    st.subheader("Tokens for the HTTP API", anchor=False)
    _add_token(site, admin.name if site.accounts else None)
    for token in tokens.all_tokens(site.database):
        _token(site, token)
    if outcome := st.session_state.pop(_OUTCOME, None):
        _report(*outcome)


def _add_user(site: Site) -> None:
    with st.form("add_user", clear_on_submit=True):
        name = st.text_input("New user's name", autocomplete="off")
        role = st.radio("Their role", ROLES, horizontal=True)
        if st.form_submit_button("Add user", type="primary"):
            password = invent_password()
            done = f"Added {name}. Give them this password, which they can then change."
            _do(lambda: accounts.add_user(site.database, name, role, password), done, password)


def _user(site: Site, user: accounts.User, admin: Visitor) -> None:
    database, name = site.database, user.name
    last = user.signed_in_at
    seen = f"last signed in {when(site, last, year=True)}" if last else "not seen yet"
    with st.expander(f"{in_markdown(name)} · {user.role} · {seen}"):
        if name == admin.name:  # so that one admin always remains
            st.caption("This is you. Another admin, or `chunav user`, can change your account.")
            return
        with st.container(horizontal=True):
            for role in ROLES:
                if st.button(f"Make {role}", key=f"{role} {name}", disabled=role == user.role):
                    change = partial(accounts.set_role, database, name, role)
                    _do(change, f"The role of {name} is now {role}.")
        with st.container(horizontal=True):
            if st.button("New password", key=f"password {name}"):
                password = invent_password()
                done = f"{name} is signed out everywhere. Give them this password."
                _do(lambda: accounts.set_password(database, name, password), done, password)
            if st.button("Sign out everywhere", key=f"sign out {name}"):
                _do(lambda: accounts.sign_out_everywhere(database, name), f"{name} is signed out.")
            if st.button("Unlock", key=f"unlock {name}"):
                _do(lambda: accounts.unlock(database, name), f"{name} may try again.")
            if st.popover("Remove").button("Remove for good", key=f"remove {name}"):
                _do(lambda: accounts.remove_user(database, name), f"Removed {name}.")


def _add_token(site: Site, owner: str | None) -> None:
    with st.form("add_token", clear_on_submit=True):
        name = st.text_input("New token's name", autocomplete="off")
        role = st.radio("Its role", get_args(TokenRole), horizontal=True)
        lasts = timedelta(days=st.number_input("Days that it lasts", 1, 3650, 90))
        if st.form_submit_button("Make token"):
            terms = (name, role, datetime.now(UTC), lasts, owner)
            _do(partial(tokens.add_token, site.database, *terms), f"Made {name}.")


def _token(site: Site, token: tokens.Token) -> None:
    ends = "expires" if token.expires_at > datetime.now(UTC) else "expired"
    until = when(site, token.expires_at, year=True)
    label = f"{in_markdown(token.name)} · {token.role} · {ends} {until}"
    label += f" · of {in_markdown(token.owner)}" if token.owner else ""
    if st.expander(label).button("Revoke", key=f"revoke {token.name}"):
        _do(lambda: tokens.remove_token(site.database, token.name), f"Revoked {token.name}.")


def _do(change: Callable[[], str | None], done: str, secret: str | None = None) -> None:
    """Makes the change, then draws the page afresh. `change` may return the secret to show."""
    try:
        secret = change() or secret
    except ChunavError as error:
        st.error(in_markdown(f"Not done: {error}."))
    else:
        st.session_state[_OUTCOME] = done, secret
        st.rerun()


@st.dialog("Done")
def _report(done: str, secret: str | None) -> None:
    st.text(done)
    if secret:
        st.code(secret, language=None, wrap_lines=True)
        st.caption("Copy it now: it cannot be shown again.")
