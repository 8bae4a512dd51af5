import logging
import threading

import pytest

from chunav_core.errors import ChunavError
from chunav_ingest.sources.follower import following, open_sources, repeat
from chunav_ingest.sources.source import Source, Trouble
from chunav_store.sources import load_source, set_active
from tests.support.platforms import write_campaign
from tests.support.posts import post
from tests.support.processes import wait_until


class Counter(Source):
    """Gives the posts 1 to 3."""

    name = "counter"

    def tasks(self):
        return [self.count]

    def count(self, feed):
        for n in range(feed.cursor.get("n", 0) + 1, 4):
            feed.put([post(n)], {"n": n})
        return 60


class Broken(Counter):
    name = "broken"

    def count(self, feed):
        raise KeyError("data")


def test_a_cursor_moves_only_once_its_posts_are_durable(database, tmp_path):
    def refuse(events):
        raise ChunavError("the disk is full")

    sources, delivered = [Counter(write_campaign(tmp_path), database)], []
    with following(sources, refuse, threading.Event()):
        wait_until(lambda: load_source(database, "counter")[1].error == "the disk is full")
    assert load_source(database, "counter") == ({}, (None, None, "the disk is full"))
    for _ in range(2):
        with following(sources, delivered.extend, threading.Event()):
            wait_until(lambda: load_source(database, "counter")[0] == {"n": 3})
    assert [event.id for event in delivered] == ["1", "2", "3"]
    health = load_source(database, "counter")[1]
    assert health.last_contact and health.last_post and not health.error


def test_delivery_is_tried_again_and_a_failing_source_stops_no_other(sqlite, tmp_path):
    def deliver(events):
        if failures:
            raise failures.pop()
        delivered.extend(events)

    failures, delivered, campaign = [ChunavError("down")], [], write_campaign(tmp_path)
    set_active(sqlite, ["former"])
    with following(
        [Broken(campaign, sqlite), Counter(campaign, sqlite)], deliver, threading.Event()
    ):
        wait_until(lambda: len(delivered) == 3 and load_source(sqlite, "broken")[1].error)
    with sqlite.transaction() as connection:
        active = connection.exec_driver_sql("SELECT name FROM sources WHERE active").scalars().all()
    assert sorted(active) == ["broken", "counter"]


@pytest.mark.parametrize(
    ("trouble", "naps"),
    [
        (Trouble("dropped"), [0.25, 0.5, 0.75, 1]),
        (Trouble("refused", 503), [5, 10, 20, 40, 80, 160, 320, 320]),
        (Trouble("limited", 429), [60, 120, 240]),
        (Trouble("limited", 429, wait=700), [700, 700]),
    ],
)
def test_back_off(trouble, naps, feed, clock):
    def task(_):
        raise trouble

    clock.most_naps = len(naps)
    repeat("test", task, feed)
    assert clock.naps == naps and feed.health.error == str(trouble)


def test_keys_reach_neither_logs_nor_the_database(web, sqlite, tmp_path, monkeypatch, caplog):
    def echo(request):
        return (
            401,
            {"detail": f"bad {request.headers['Authorization']} {request.query.get('key')}"},
            {},
        )

    caplog.set_level(logging.DEBUG)
    for name in ("X_TOKEN", "YOUTUBE_KEY", "MASTODON_TOKEN"):
        monkeypatch.setenv(f"CHUNAV_{name}", f"hush%2B{name}")
    at, names = {"url": web(echo).url}, ("x", "youtube", "mastodon")
    sources = open_sources(write_campaign(tmp_path, **dict.fromkeys(names, at)), sqlite)
    with following(sources, print, threading.Event()):
        wait_until(lambda: all(load_source(sqlite, name)[1].error for name in names))
    stored = str([load_source(sqlite, name) for name in names])
    assert "answered 401" in stored and "answered 401" in caplog.text
    assert "hush" not in stored + caplog.text


def test_a_missing_key_or_no_source_is_refused_at_once(web, sqlite, tmp_path, monkeypatch):
    monkeypatch.delenv("CHUNAV_X_TOKEN", raising=False)
    with pytest.raises(ChunavError, match="set CHUNAV_X_TOKEN"):
        open_sources(write_campaign(tmp_path, x={"url": web(None).url}), sqlite)
    with pytest.raises(ChunavError, match="every source is off"):
        open_sources(write_campaign(tmp_path), sqlite)
