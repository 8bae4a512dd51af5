"""The masthead and the menu, around whichever page was asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import streamlit as st
from markupsafe import Markup

from chunav_core.errors import ChunavError
from chunav_core.roles import Role
from chunav_dashboard import markup
from chunav_dashboard.access import account_menu, current_visitor, handles_switch, require
from chunav_dashboard.links import Query, lasting_filters
from chunav_dashboard.plain import in_markdown
from chunav_dashboard.server import Site, current_site
from chunav_store.database import DatabaseUnavailable

# Each is a module of `views`, with the least role that may open it.
PAGES: dict[str, Role] = {
    "overview": "viewer",
    "incidents": "viewer",
    "states": "viewer",
    "targets": "viewer",
    "topics": "viewer",
    "copies": "viewer",
    "posts": "viewer",
    "review": "reviewer",
    "reports": "viewer",
    "feeds": "viewer",
    "accounts": "admin",
}
REFRESH_SECONDS = 10
_INVENTED = "These posts are invented, as are the parties, people and communities in them."


def run(site: Site) -> None:
    current = st.navigation([page(name) for name in PAGES], position="hidden")
    title = f"{current.title} · Chunav Watch"
    st.set_page_config(page_title=title, page_icon=None, layout="wide")
    markup.add_style()
    with st.container(gap="xsmall"):
        _masthead(site)
        _menu(site, current.title.lower())
        if site.invented:
            st.html(markup.paragraph("invented", _INVENTED))
    with explaining_trouble():
        current.run()


def page(name: str) -> st.Page:
    def draw() -> None:
        require(PAGES[name])
        import_module(f"chunav_dashboard.views.{name}").draw(current_site())

    return st.Page(draw, title=name.capitalize(), url_path=name, default=name == "overview")


def link(label: str, name: str, query: Query, key: str) -> None:
    """A link that changes the page without loading it again. `label` is Markdown."""
    with st.container(key=f"link-{key}", width="content"):
        st.page_link(page(name), label=f"{label} →", query_params=query)


@contextmanager
def explaining_trouble() -> Iterator[None]:
    """A fragment needs its own, as it runs again without the page around it."""
    try:
        yield
    except DatabaseUnavailable:
        st.error("The database is not answering, so no figures are shown. Try again soon.")
    except ChunavError as error:
        st.error(in_markdown(f"This cannot be shown: {error}."))
        if st.query_params:
            st.button("Start again", on_click=st.query_params.clear)


def _masthead(site: Site) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        brand = Markup('<div class="brand"><b>Chunav Watch</b><span>{}</span></div>')
        st.html(brand.format(site.campaign.name))
        handles_switch()
        if site.accounts:
            with st.popover("Account", type="tertiary"):
                account_menu()


def _menu(site: Site, here: str) -> None:
    visitor = current_visitor()
    with st.container(key="menu", horizontal=True, gap=None):
        for name, role in PAGES.items():
            if visitor.may(role) and (site.accounts or name != "accounts"):
                with st.container(key="here" if name == here else None, width="content"):
                    st.page_link(page(name), query_params=lasting_filters())
