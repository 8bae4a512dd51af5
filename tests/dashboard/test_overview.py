import socket

import pytest
from playwright.sync_api import expect

from chunav_store.database import Database
from chunav_store.topics import SavedModel, save_model
from tests.support.browser import metric, visit
from tests.support.posts import judged, write_batch
from tests.support.processes import free_port

HOSTILE = '<img src="/x.png" onerror="document.title=1"> ![a](/y.png) **bold** [link](/z)'


def test_the_page_follows_the_database_and_keeps_text_as_text(chunav, page, tmp_path):
    port = free_port()
    (tmp_path / "campaign.toml").write_text(f"name = '{HOSTILE}'")
    chunav.start("dashboard", "--port", port)
    elsewhere = visit(page, port)
    expect(page.get_by_text("No posts yet")).to_be_visible()
    expect(page.get_by_text("chunav run FILE")).to_be_visible()

    database = Database(f"sqlite:///{tmp_path}/chunav.db")
    save_model(database, SavedModel(1, 0, b""), {1: ['<a href="/z">word</a>']})
    write_batch(
        database, [judged(1, hate=True, text=HOSTILE, topic=1), judged(2), judged(3, hate=None)]
    )
    expect(metric(page, "Flagged rate")).to_have_text("50.0%")
    expect(metric(page, "Posts")).to_have_text("3")
    expect(page.get_by_test_id("stPlotlyChart")).to_have_count(4)
    expect(page.get_by_text('<a href="/z">word</a>')).to_be_visible()
    assert (
        page.locator("img[src$='.png'], a[href='/z'], svg a, strong:text-is('bold')").count() == 0
    )
    assert elsewhere == []
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", port))  # open to any wider bind
