from contextlib import ExitStack, closing

import pytest

from chunav_store.database import Database
from tests.support.platforms import FakeClock, Sockets, Web, new_feed, write_campaign


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def web(stack):
    return lambda answer: stack.enter_context(closing(Web(answer)))


@pytest.fixture
def sockets(stack):
    return lambda talk: stack.enter_context(closing(Sockets(talk)))


@pytest.fixture
def sqlite(stack, tmp_path):
    return stack.enter_context(closing(Database(f"sqlite:///{tmp_path}/test.db")))


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def feed(clock):
    return new_feed(clock)


@pytest.fixture
def make(sqlite, tmp_path, monkeypatch):
    """A source of the given class, with these settings."""
    monkeypatch.delenv("CHUNAV_MASTODON_TOKEN", raising=False)

    def source(kind, more="", **settings):
        return kind(write_campaign(tmp_path, more, **{kind.name: settings}), sqlite)

    return source
