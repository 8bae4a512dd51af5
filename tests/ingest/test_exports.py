"""One invented post, as each tool exports it."""

import csv
import gzip
import io
import json
import zipfile

import pytest

from chunav_core.campaign import find_zone
from chunav_core.post import Deletion
from chunav_ingest.files import PostFile
from chunav_ingest.formats.x_v2 import posts_of
from tests.support.platforms import as_version_1, commit, status
from tests.support.posts import NOON

ID = str((1_713_508_200_123 - 1_288_834_974_657 << 22) + 77)  # issued at NOON
ORIGINAL = str(int(ID) - (3_600_000 << 22))
ISO, OLD, EPOCH = "2024-04-19T06:30:00.000Z", "Fri Apr 19 06:30:00 +0000 2024", 1713508200
TEXT, SENT, CUT = "Queues & more\nवोट", "Queues &amp; more\nवोट", "RT @ravi: Queu…"
LINK = f"https://twitter.com/asha/status/{ID}"
USER = {"id": "5", "username": "asha", "screen_name": "asha", "location": "Pune"}
REPOST = {"id": ID, "text": CUT, "created_at": ISO, "author_id": "5"}
LONG = {"id": ORIGINAL, "text": "Queu…", "note_tweet": {"text": SENT}}
REFERENCE = {"type": "retweeted", "id": ORIGINAL}
PAGE = {
    "data": [REPOST | {"referenced_tweets": [REFERENCE], "geo": {"place_id": "p"}}],
    "includes": {"users": [USER], "tweets": [LONG], "places": [{"id": "p", "full_name": "Goa"}]},
}
V1 = {"id_str": ID, "created_at": OLD, "text": CUT, "user": USER, "place": {"full_name": "Goa"}} | {
    "retweeted_status": {"id_str": ORIGINAL, "text": "Q…", "extended_tweet": {"full_text": SENT}}
}
CAPTURE = {
    "rest_id": ID,
    "core": {"user_results": {"result": {"core": USER, "legacy": {"location": "Pune"}}}},
    "legacy": {"full_text": CUT, "created_at": OLD, "place": {"full_name": "Goa"}}
    | {
        "retweeted_status_result": {
            "result": {"tweet": {"rest_id": ORIGINAL, "legacy": {"full_text": SENT}}}
        }
    },
}


def lines(*objects):
    return "".join(json.dumps(one) + "\n" for one in objects)


def table(header, *cells, delimiter=","):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows([header.split(","), cells])
    return written.getvalue()


@pytest.fixture
def read(tmp_path):
    def posts(content, name="export"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(PostFile(tmp_path / name, find_zone("Asia/Kolkata")))

    return posts


REPOSTS = {
    "twarc2 paged": lines({"meta": {"result_count": 0}}, PAGE),
    "twarc2 stream": lines(PAGE | {"data": PAGE["data"][0]}),
    "API page": json.dumps(PAGE, indent=1),
    "newer spelling": lines(PAGE).replace("note_tweet", "note_post").replace('tweets"', 'posts"'),
    "twarc2 flat": lines(
        REPOST
        | {"author": USER, "geo": {"full_name": "Goa"}, "referenced_tweets": [REFERENCE | LONG]}
    ),
    "twarc-csv": table(
        "id,created_at,text,author.username,author.location,geo.full_name,"
        "referenced_tweets.retweeted.id",
        *(ID, ISO, SENT.replace("\n", "\\n"), "asha", "Pune", "Goa", ORIGINAL),
    ),
    "v1.1": lines({"limit": {"track": 3}}, V1),
    "v1.1 list": json.dumps([V1]),
    "snscrape": lines(
        {"_type": "snscrape.modules.twitter.Tweet", "id": int(ID), "date": ISO, "content": CUT}
        | {"user": USER, "place": {"fullName": "Goa"}}
        | {"retweetedTweet": {"id": int(ORIGINAL), "rawContent": SENT}}
    ),
    "Zeeschuimer": lines({"item_id": ID, "timestamp_collected": 1, "data": CAPTURE}),
    "Zeeschuimer after 4CAT": lines(CAPTURE | {"__import_meta": {}}),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("tool", REPOSTS)
def test_a_repost_is_the_same_post_from_any_tool(read, tool, pack):
    [post], [live] = read(pack(REPOSTS[tool].encode())), posts_of(PAGE)
    assert post == live
    assert (post.source, post.id, post.text, post.created_at) == ("x", ID, TEXT, NOON)
    assert (post.author, post.location, post.geotag) == ("asha", "Pune", "Goa")
    assert post.repost_of == ORIGINAL


TWINT = "id,created_at,date,time,timezone,username,tweet,link"
META = "id,creation_time,text,mcl_url,post_owner.id,post_owner.username"
COMMENT = {"text": TEXT, "author": "asha"}
MESSAGE = {"id": 7, "type": "message", "date": "2024-04-19T08:30:00", "from": "asha"} | {
    "date_unixtime": str(EPOCH)
}
PIECES = ["Queues & more\n", {"type": "bold", "text": "वोट"}]
BLOCKS = {"blocks": [{"type": "paragraph", "text": line} for line in TEXT.splitlines()]}


@pytest.mark.parametrize(
    ("source", "id", "content"),
    [
        ("x", ID, table(TWINT, ID, "?", "2024-04-19", "08:30:00", "+0200", "asha", SENT, LINK)),
        (
            "x",
            ID,
            table(
                TWINT,
                "1.78E+18",
                "",
                "19-04-2024",
                "12:00",
                "530",
                "asha",
                SENT,
                LINK,
                delimiter="\t",
            ),
        ),
        (
            "x",
            ID,
            table(
                "id,thread_id,timestamp,unix_timestamp,body,author,is_retweet",
                *(ID, ID, "2024-04-19 08:30:00", EPOCH, SENT, "asha", "no"),
            ),
        ),
        (
            "facebook",
            "912345678",
            table(f"{META},surface.id", 912345678, ISO, TEXT, "", 5, "asha", 6),
        ),
        (
            "instagram",
            "912345678",
            table(f"{META},hashtags", 912345678, ISO, TEXT, "", 5, "asha", ""),
        ),
        (
            "facebook",
            "https://fb.test/1",
            table(
                "User Name,Facebook Id,Post Created,URL,Message,Image Text",
                *("asha", 5, "2024-04-19 02:30:00 EDT", "https://fb.test/1", "", TEXT),
            ),
        ),
        (
            "telegram",
            "42:7",
            json.dumps(
                {"id": 42, "messages": [MESSAGE | {"type": "service"}, MESSAGE | {"text": PIECES}]},
                indent=1,
            ),
        ),
        (
            "telegram",
            "42:7",
            lines(
                {"chats": {"list": [{"id": 42, "messages": [MESSAGE | {"rich_message": BLOCKS}]}]}}
            ),
        ),
        (
            "youtube",
            "Ug1",
            lines(
                {"id": "v", "description": "Rally", "webpage_url": "https://yt.test/v"}
                | {"comments": [COMMENT | {"id": "Ug1", "timestamp": EPOCH}]}
            ),
        ),
        (
            "youtube",
            "Ug1.2",
            lines(COMMENT | {"cid": "Ug1.2", "time": "2 days ago", "time_parsed": float(EPOCH)}),
        ),
    ],
)
def test_an_export_takes_its_platforms_name_and_id(read, source, id, content):
    [post] = read(content)
    assert (post.source, post.id, post.fingerprint) == (source, id, "")
    assert (post.text, post.author, post.created_at) == (TEXT, "asha", NOON)


def test_an_edit_is_its_first_version_edited(read):
    edit = {"id": ID, "text": "new", "created_at": ISO, "edit_history_tweet_ids": [ORIGINAL, ID]}
    flat = table(
        "id,text,created_at,edit_history_tweet_ids,referenced_tweets.retweeted.id",
        *(ID, "new", ISO, json.dumps([ORIGINAL, ID]), ""),
    )
    for post in (*posts_of({"data": edit}), *read(flat)):
        assert (post.id, post.edited_at) == (ORIGINAL, NOON)
        assert (NOON - post.created_at).total_seconds() == 3600


def test_a_malformed_item_does_not_cost_a_page_its_other_posts():
    reasons = []
    page = {"data": [{"text": "no id"}, 7, REPOST]}
    assert [post.id for post in posts_of(page, lambda _, why: reasons.append(why))] == [ID]
    assert len(reasons) == 2


def test_deletions_are_read(read):
    batch = {"id": ID, "action": "delete", "reason": "deleted"}
    found = read(lines({"delete": {"status": {"id_str": ID}}}, batch))
    assert found == 2 * [Deletion(source="x", id=ID)]


@pytest.mark.parametrize(
    ("heading", "attachment"),
    [
        ("19/04/24, 12:00 - ", "<Media omitted>"),
        ("4/19/24, 12:00\u202fPM - ", "IMG-1.jpg (file attached)"),
        ("19.04.2024, 12:00 p.\u00a0m. - ", "This message was deleted"),
        ("\u200e[19/04/24, 12:00:00\u202fPM] ", "\u200e<attached: 1.jpg>"),
        ("[2024-04-19, 12:00:00] ", "\u200eimage omitted"),
    ],
)
def test_a_whatsapp_chat_gives_its_messages_alone(read, heading, attachment):
    said = ['asha changed the subject to "a: b"', f"asha: {TEXT}", f"ravi: {attachment}"]
    posts = read("".join(f"{heading}{one}\r\n" for one in [*said, said[1]]))
    assert [(p.source, p.text, p.author, p.created_at) for p in posts] == 2 * [
        ("whatsapp", TEXT, "asha", NOON)
    ]
    assert posts[0].key != posts[1].key


def test_whatsapps_dates_have_the_day_first_unless_one_shows_otherwise(read):
    chat = "01/02/24, 09:00 - asha: one\n"
    assert read(chat)[0].created_at.month == 2
    assert read(f"{chat}01/13/24, 09:00 - asha: two")[0].created_at.month == 1


def test_a_forward_to_two_groups_is_two_posts_and_a_second_export_adds_none(read):
    chat, zipped = "[19/04/24, 12:00:00] asha: vote\n", io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("_chat.txt", chat)
        archive.writestr("attachment.csv", "a,b")
    assert read(zipped.getvalue(), "WhatsApp Chat - Ward 4 (1).zip") == read(
        chat, "WhatsApp Chat with Ward 4.txt"
    )
    assert read(chat, "WhatsApp Chat with Ward 4.txt") != read(
        chat, "WhatsApp Chat with Ward 5.txt"
    )


def test_a_saved_mastodon_timeline_gives_words_not_markup(read):
    toot = status(1, '<p>Queues &amp; more<br><a href="x">#<span>वोट</span></a></p>')
    post, boosted = read(json.dumps([toot, status(2, "", reblog=toot)]))
    assert (post.source, post.text, post.created_at) == ("mastodon", "Queues & more\n#वोट", NOON)
    assert boosted == post


@pytest.mark.parametrize("version", [dict, as_version_1])
def test_a_jetstream_capture_gives_posts_and_deletions_under_their_live_ids(read, version):
    frames = [commit(1, TEXT), commit(2, {"subject": {}}, kind="like"), commit(1)]
    post, deletion = read(lines(*map(version, frames)))
    assert deletion == Deletion(source="bluesky", id="at://did:plc:asha/app.bsky.feed.post/1")
    assert (post.key, post.text, post.created_at) == (deletion.key, TEXT, NOON)
