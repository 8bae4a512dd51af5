import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_core.errors import ChunavError
from chunav_dashboard.gate.exposure import expose


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "localhost", "LOCALHOST"])
def test_loopback_needs_accounts_only_when_asked_or_behind_a_proxy(host):
    assert not expose(host).accounts and not expose(host, ["localhost"]).accounts
    assert expose(host, accounts=True).accounts
    assert expose(host, ["watch.example"]).accounts


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0", "192.0.2.7", "desk", "127.0.0.1.example"])
def test_any_other_bind_needs_accounts(host):
    assert expose(host).accounts


@given(st.ip_addresses())
def test_the_decision_follows_the_address(address):
    assert expose(str(address)).accounts != address.is_loopback


@pytest.mark.parametrize(
    ("header", "on_loopback", "on_all"),
    [
        ("localhost:8501", True, True),
        ("[::1]:8501", True, True),
        ("Watch.Example.:443", True, True),
        ("other.example", True, True),
        ("192.0.2.7:8501", False, True),
        ("stranger.example", False, False),
        ("localhost.stranger.example", False, False),
        ("sub.watch.example", False, False),
        ("stranger.example@localhost", False, False),
        ("localhost/x", False, False),
        ("", False, False),
    ],
)
def test_it_answers_only_to_its_own_names(header, on_loopback, on_all):
    names = ["https://watch.example/, other.example:8443"]
    assert expose("127.0.0.1", names).answers_to(header) == on_loopback
    assert expose("0.0.0.0", names).answers_to(header) == on_all


@pytest.mark.parametrize(("host", "names"), [("", []), ("127.0.0.1", ["*"])])
def test_there_is_no_wildcard(host, names):
    with pytest.raises(ChunavError, match="not a host's name"):
        expose(host, names)
