"""Starts Streamlit in this process, behind the gate, with settings that keep the page private."""

import webbrowser
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from threading import Thread

from chunav_core.campaign import Campaign
from chunav_dashboard.gate.exposure import expose
from chunav_dashboard.gate.listening import check_port as check_port
from chunav_dashboard.gate.listening import listen
from chunav_dashboard.theme import THEME
from chunav_store.database import Database

_OPTIONS = {
    "server.baseUrlPath": "",  # the gate knows Streamlit's routes by their paths
    "server.headless": True,
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.disableDataExport": True,  # its CSV would let a post run as a formula
    "client.toolbarMode": "minimal",
    "logger.level": "warning",
    "runner.magicEnabled": False,
}


@dataclass(frozen=True)
class Site:
    """What the pages show."""

    database: Database
    campaign: Campaign
    invented: bool = False
    accounts: bool = False  # whether visitors sign in


_served: list[Site] = []  # Streamlit runs a script, which cannot be given arguments as objects


def current_site() -> Site:
    return _served[-1]


def serve(
    site: Site,
    host: str,
    port: int,
    *,
    names: Sequence[str] = (),
    open_browser: bool = False,
    sign_in_lasts: timedelta = timedelta(days=7),
) -> None:
    """Blocks until SIGINT or SIGTERM.

    Visitors sign in if the site says so, or if `host` or one of `names` is not loopback.
    """
    from streamlit.starlette import App
    from streamlit.web.bootstrap import load_config_options

    from chunav_dashboard.gate.door import USER_HEADERS, Door

    exposure = expose(host, names, accounts=site.accounts)
    _served.append(replace(site, accounts=exposure.accounts))
    load_config_options(THEME | _OPTIONS | {"server.trustedUserHeaders": USER_HEADERS})
    pages = App(Path(__file__).with_name("app.py"))
    app = Door(pages, site.database, sign_in_lasts) if exposure.accounts else pages
    if exposure.accounts:  # alerts link to this name
        exposure = expose(host, [*names, site.campaign.alerts.dashboard_url], accounts=True)
    browser = Thread(target=webbrowser.open, args=[exposure.url(port)], daemon=True)
    listen(app, exposure, port, when_bound=browser.start if open_browser else lambda: None)
