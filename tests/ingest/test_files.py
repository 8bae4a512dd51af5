import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_core.campaign import find_zone
from chunav_core.errors import ChunavError
from chunav_ingest.files import PostFile
from chunav_ingest.rows import BadRow
from tests.support.posts import NOON

TWEET = str((1_713_508_200_123 - 1_288_834_974_657 << 22) + 77)  # issued at NOON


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


@pytest.mark.parametrize("date", ["4/11/2024", "11/4/2024"])
def test_a_tweets_id_settles_the_order_even_when_rounded(file, date):
    [post] = file(f"id,created,text\n1.78E+18,{date} 9:30,a")
    assert (post.created_at.month, post.created_at.day) == (4, 11)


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


def test_a_tweets_id_names_one_post_in_any_table(file):
    [short] = file(f"id,created,text\n{TWEET},2024-04-19 06:30:00,Go &amp;…")
    [full] = file(f"Tweet Id,Date,Tweet\n{TWEET},2024-04-19 12:00:00 IST,Go &amp; vote")
    [linked] = file(f"id,text,link\n1.78E+18,Go,https://twitter.com/asha/status/{TWEET}?s=20")
    assert {(post.source, post.id, post.fingerprint) for post in (short, full, linked)} == {
        ("x", TWEET, "")
    }
    assert (full.text, linked.created_at) == ("Go & vote", NOON)


def test_a_long_id_that_is_not_the_rows_own_merges_nothing(file):
    replies = f"{TWEET},2024-04-19T06:41:07Z,a\n{TWEET},2024-04-19T06:52:31Z,b"
    assert len(keys(file(f"tweet_id,created_at,text\n{replies}"))) == 2
    link = f"https://x.com/asha/status/{TWEET}"
    assert len(keys(file(f"url,text\n{link},a\n{link},b"))) == 2


@given(st.lists(st.integers(0, 5000), min_size=2, max_size=20, unique=True), st.integers(2, 14))
def test_no_rounding_of_ids_merges_posts(file, steps, digits):
    for spell in (lambda n: f"{n:.{digits}E}", lambda n: n // 10_000 * 10_000):
        rows = (f"{spell(int(TWEET) + step)},2024-04-19T06:30:00Z,post {step}" for step in steps)
        assert len(keys(file("\n".join(["id,created_at,text", *rows])))) == len(steps)


def test_a_row_scraped_twice_is_one_post_though_its_id_was_rounded(file):
    row = "1.49E+18,asha,2022-02-19 05:29:50 IST,a\n"
    assert len(keys(file(f"id,username,created_at,text\n{row}{row}"))) == 1


def test_ids_that_contradict_the_assumed_zone_are_pointed_out(file):
    posts = file(f"id,created,text\n{TWEET},2024-04-19 06:30:00,a")
    list(posts)
    assert any("--timezone UTC" in note for note in posts.notes)


def test_what_scripts_do_to_cells_is_undone(file):
    user = "\"{'id': 1, 'username': 'asha', 'location': 'Pune, India'}\""
    rows = [f"b'\\xe0\\xa4\\xb5 vote',{user},NA", "<U+0935> vote,nan,\"Place(fullName='Goa')\""]
    assert [
        (post.text, post.author, post.location, post.geotag)
        for post in file("\n".join(["text,user,place", *rows]))
    ] == [("व vote", "asha", "Pune, India", None), ("व vote", None, None, "Goa")]


def test_a_column_that_names_its_zone_is_read_in_it(file):
    assert [post.created_at for post in file("Date (UTC),text\n2024-04-19 06:30,a")] == [NOON]


@pytest.mark.parametrize(
    "content",
    [
        "text,Said,When\nno,yes,2024-04-19T06:30Z",
        '{"text": "no", "said": "yes", "when": 1713508200, "comments": []}',
    ],
)
def test_named_columns_come_first_and_must_exist(file, content):
    [post] = file(content, columns={"text": "said", "time": "when"})
    assert (post.text, post.created_at) == ("yes", NOON)
    with pytest.raises(ChunavError, match=r"no who column.*--column"):
        list(file(content, columns={"author": "who"}))


def test_posts_that_quote_one_tweet_stay_apart_though_their_ids_were_rounded(file):
    link = f"https://x.com/asha/status/{TWEET}"
    rows = f"1.78E+18,2024-04-19 07:11:09,a,{link}\n1.78E+18,2024-04-19 07:19:44,b,{link}"
    assert len(keys(file(f"id,created_at,text,url\n{rows}"))) == 2


def test_a_date_alone_does_not_make_replies_the_tweet_that_they_answer(file):
    parent = int(TWEET) + (20_000 << 22)
    assert len(keys(file(f"tweet_id,date,text\n{parent},2024-04-19,a\n{parent},2024-04-19,b"))) == 2


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("id,date,text\n1.78E+18,2024-04-19,a &amp; b", "a & b"),
        ("Text,Retweets\na &amp; b,3", "a & b"),
        ("id,date,text\n1,2024-04-19,a &amp; b", "a &amp; b"),
    ],
)
def test_escapes_are_undone_in_any_table_of_tweets(file, content, text):
    assert [post.text for post in file(content)] == [text]


@pytest.mark.parametrize(
    "content",
    [
        f"usercreatedts,tweetid,tweetcreatedts,text\n2010-01-01,{TWEET},2024-04-19 12:00:00,whole",
        f'Tweet Id,Tweet Posted Time (UTC),Tweet Content\n"""{TWEET}""",19 Apr 2024 06:30:00,whole',
        f"id,date,time,timezone,tweet\n{TWEET},2024-04-19 06:30:00,06:30:00,0,whole",
        f"tweet_id,date,time,timezone,tweet\n{TWEET},2024-04-19,06:30:00,UTC,whole",
        json.dumps(
            {"_id": {"$oid": "5c8f"}, "id": {"$numberLong": TWEET}, "text": "wh…"}
            | {"created_at": {"$date": {"$numberLong": "1713508200000"}}}
            | {"extended_tweet": {"full_text": "whole"}}
        ),
    ],
)
def test_a_tweet_as_other_collectors_save_it(file, content):
    [post] = file(content)
    assert (post.source, post.id, post.text, post.created_at) == ("x", TWEET, "whole", NOON)


@pytest.mark.parametrize("created", ["2024-04-19", "1713508200000", "2024-04-19T06:30Z"])
def test_a_time_column_completes_a_date_alone(file, created):
    assert [p.created_at for p in file(f"created_at,time,text\n{created},12:00:00,a")] == [NOON]


def test_a_deletion_with_an_endless_id_is_rejected_alone(file):
    notices = ({"delete": {"status": {"id_str": id}}} for id in ("1" * 2_000_000, TWEET))
    bad, deletion = file("\n".join(map(json.dumps, notices)))
    assert (bad.line, bad.reason) == (1, "the id is longer than 2,000 characters")
    assert deletion.id == TWEET


def test_a_row_can_be_rejected_under_a_header_with_a_carriage_return(file):
    bad, post = file('Reports\nid,"booth\rname",text\n1,a,\n2,b,two\n')
    assert (bad.reason, post.text) == ("the text is empty", "two")
