import csv

import pytest

from chunav_ingest.sources.folder import Folder
from chunav_ingest.sources.source import Trouble
from tests.support.platforms import new_feed

HEADER = "id,created_at,text\n"


def row(id, text="Vote early"):
    return f"{id},2024-04-19T10:00:00Z,{text}\n"


@pytest.fixture
def source(make, tmp_path):
    return lambda: make(Folder, path=f"{tmp_path}/inbox", rejected_path=f"{tmp_path}/rejected")


@pytest.fixture
def texts(clock):
    def after(seconds, folder, feed):
        for _ in range(seconds // 2 + 1):
            clock.sleep(folder.poll(feed))
        return [post.text for post in feed.take()[0]]

    return after


def test_a_file_is_read_once_whole_and_again_only_if_it_changes(
    source, texts, feed, clock, tmp_path
):
    folder, file = source(), tmp_path / "inbox/tips.csv"
    (tmp_path / "inbox/big.csv.crdownload").write_text(HEADER + row(9))
    file.write_text(HEADER + row(1)[:-4])
    assert texts(30, folder, feed) == []
    file.write_text(HEADER + row(1))
    assert texts(4, folder, feed) == []
    assert texts(30, folder, feed) == ["Vote early"]
    folder, again = source(), new_feed(clock, feed.cursor)
    assert texts(30, folder, again) == []
    file.write_text(HEADER + row(1) + row(2, "Vote late")[:-1])
    assert texts(60, folder, again) == ["Vote early", "Vote late"]


def test_bad_rows_are_listed_and_a_bad_file_is_reported_until_removed(
    source, feed, clock, tmp_path
):
    folder = source()
    (tmp_path / "inbox/a.csv").write_text("name,age\nAsha,30\n")
    (tmp_path / "inbox/b.csv").write_text(HEADER + row(1) + "2,never,Vote\n" + row(3))
    clock.sleep(folder.poll(feed) + 10)
    for _ in range(2):
        with pytest.raises(Trouble, match=r"a\.csv"):
            folder.poll(feed)
    assert len(feed.take()[0]) == 2
    [listing] = (tmp_path / "rejected").iterdir()
    [listed] = csv.DictReader(listing.read_text(encoding="utf-8-sig").splitlines())
    assert (listed["line"], folder.rejected) == ("3", 1) and "never" in listed["reason"]
    (tmp_path / "inbox/a.csv").unlink()
    folder.poll(feed)
    assert list(feed.cursor) == ["b.csv"]


def test_a_listing_that_cannot_be_saved_costs_no_post(source, texts, feed, tmp_path, caplog):
    folder = source()
    (tmp_path / "rejected").write_text("in the way")
    (tmp_path / "inbox/a.csv").write_text(HEADER + "1,never,Vote\n" + row(2))
    assert texts(30, folder, feed) == ["Vote early"]
    assert "line 2: rejected" in caplog.text


def test_the_campaign_settles_dates_that_could_be_either_way(make, feed, clock, tmp_path):
    folder = make(Folder, path=f"{tmp_path}/inbox", date_order="dmy")
    (tmp_path / "inbox/tips.csv").write_text(f"{HEADER}1,02/01/2024 10:00,Vote early\n")
    for _ in range(10):
        clock.sleep(folder.poll(feed))
    assert [post.created_at.month for post in feed.take()[0]] == [1]
