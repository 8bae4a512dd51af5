import json

import pytest

from chunav_core.campaign import find_zone
from chunav_core.errors import ChunavError
from chunav_ingest.files import PostFile
from chunav_ingest.rows import BadRow
from tests.support.posts import NOON


@pytest.fixture
def file(tmp_path):
    def write(content, zone="Asia/Kolkata", **options):
        (tmp_path / "posts.csv").write_text(content, encoding="utf-8")
        return PostFile(tmp_path / "posts.csv", find_zone(zone), **options)

    return write


def keys(file):
    return {post.key for post in file}


def test_columns_are_found_by_their_usual_names(file):
    header = "_id,id,Tweet_cleaned,Tweet,Created At,screenName,User Location"
    [post] = file(f"{header}\nx,7,vote,Vote!,2024-04-19T06:30Z,asha,Pune")
    assert (post.id, post.text, post.created_at) == ("7", "Vote!", NOON)
    assert (post.author, post.location) == ("asha", "Pune")


def test_a_long_number_in_json_keeps_every_digit(file):
    [post] = file(json.dumps({"id": 1781234567890123457, "text": "a", "user": {"location": "Goa"}}))
    assert (post.id, post.location) == ("1781234567890123457", "Goa")


def test_times_with_no_zone_are_read_in_the_given_one_and_that_is_said(file):
    posts = file("date,time,text\n2024-04-19,12:00,a")
    assert [post.created_at for post in posts] == [NOON]
    assert posts.notes == {"times with no zone were read in Asia/Kolkata"}


def test_a_later_row_settles_the_order_of_day_and_month(file):
    assert [p.created_at.month for p in file("date,text\n01/02/2024,a\n13/02/2024,b")] == [2, 2]
    assert [p.created_at.month for p in file("date,text\n01/02/2024,a\n01/13/2024,b")] == [1, 1]


def test_dates_that_stay_ambiguous_stop_the_file_with_the_fix(file):
    with pytest.raises(ChunavError, match=r"line 2: '01/02/2024'.*--date-order"):
        list(file("date,text\n01/02/2024,a"))
    assert next(iter(file("date,text\n01/02/2024,a", date_order="dmy"))).created_at.month == 2


def test_rows_that_cannot_be_posts_are_rejected_with_the_reason(file):
    rows = ["1,2024-04-19,", "2,,b", "3,soon,c", "4,1970-01-01,d", f"5,2024-04-19,{'e' * 100_001}"]
    found = list(file("\n".join(["id,created_at,text", *rows])))
    causes = ["text is empty", "time is empty", "'soon'", "1970", "100,000"]
    for line, (row, cause) in enumerate(zip(found, causes, strict=True), 2):
        assert isinstance(row, BadRow) and row.line == line and cause in row.reason


def test_row_numbers_that_repeat_between_files_do_not_merge_posts(file):
    assert keys(file("id,text\n1,a")).isdisjoint(keys(file("id,text\n1,b")))


@pytest.mark.parametrize("id", ["", "1.49E+18", "1490000000000000000"])
def test_rows_with_no_usable_id_stay_apart_and_come_out_the_same_again(file, id):
    content = f"id,created_at,text\n{id},2024-04-19,a\n{id},2024-04-19,a\n{id},2024-04-19,b"
    assert len(keys(file(content))) == 3
    assert keys(file(content)) == keys(file(content, zone="UTC"))


def test_a_platforms_id_names_one_post_in_any_export(file):
    short, full = (
        "id,text\n1781234567890123457,Go and…",
        "id,text\n1781234567890123457,Go and vote",
    )
    assert keys(file(short)) == keys(file(full))
