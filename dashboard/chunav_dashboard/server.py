"""Starts Streamlit in this process, with settings that keep the page private."""

import socket
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from chunav_core.campaign import Campaign
from chunav_core.errors import ChunavError
from chunav_store.database import Database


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


def check_port(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise ChunavError(f"cannot listen on {host}:{port}: {cause}; try another --port") from None


def serve(
    site: Site, host: str, port: int, *, names: Sequence[str] = (), open_browser: bool = False
) -> None:
    """Blocks until SIGINT or SIGTERM. Answers only to loopback's names and to `names`."""
    from streamlit.web import bootstrap

    _served.append(site)
    options = {
        "server.address": host,
        "server.port": port,
        "server.allowedHosts": ["localhost", "127.0.0.1", "[::1]", *names],
        "server.headless": not open_browser,
        "server.showEmailPrompt": False,
        "server.fileWatcherType": "none",
        "browser.gatherUsageStats": False,
        "client.showErrorDetails": "none",
        "client.disableDataExport": True,  # its CSV would let a post run as a formula
        "client.toolbarMode": "minimal",
        "logger.hideWelcomeMessage": True,  # the welcome looks up this machine's public address
        "logger.level": "warning",
        "runner.magicEnabled": False,
        "theme.base": "light",
        "theme.primaryColor": "#0b5394",
    }
    bootstrap.load_config_options(options)
    bootstrap.run(str(Path(__file__).with_name("app.py")), False, [], options)
