"""Who can reach a server, and therefore whether they must say who they are."""

import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from chunav_core.errors import ChunavError

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_-]+(?:\.[a-z0-9_-]+)*)\.?)(?::[0-9]{1,5})?")


class Exposure(NamedTuple):
    host: str  # the address to listen on
    names: frozenset[str]  # what it answers to, besides loopback
    accounts: bool

    def answers_to(self, host_header: str) -> bool:
        """Any other name may be a stranger's, pointed here so that their page can read ours."""
        name = _host_name(host_header)
        if name is None:
            return False
        # An address cannot be pointed elsewhere, and a wide bind has addresses that we cannot list.
        by_address = _address(name) is not None and not is_loopback(self.host)
        return by_address or is_loopback(name) or name in self.names

    def url(self, port: int) -> str:
        return f"http://[{self.host}]:{port}" if ":" in self.host else f"http://{self.host}:{port}"


def expose(host: str, names: Iterable[str] = (), *, accounts: bool = False) -> Exposure:
    """Accounts are required unless only this machine can ask: a name implies a proxy."""
    known = {_parse_name(name) for typed in names for name in typed.replace(",", " ").split()}
    if _address(host) is None:
        known.add(_parse_name(host))
    return Exposure(host, frozenset(known), accounts or not all(map(is_loopback, (host, *known))))


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"


def _parse_name(typed: str) -> str:
    """From a name, an address or a whole URL."""
    name = typed if _address(typed) else _host_name(typed.split("://")[-1].partition("/")[0])
    if name is None:
        raise ChunavError(f"{typed!r} is not a host's name or address, such as watch.example.org")
    return name


def _host_name(host_and_port: str) -> str | None:
    found = _HOST.fullmatch(host_and_port.lower())
    return found and (found[1] or found[2])


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None
