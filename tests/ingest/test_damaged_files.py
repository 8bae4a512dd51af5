"""A damaged file gives posts that can be stored, rejects with a reason, or one clear error."""

import csv
import gzip
import io
import json
import zipfile
from datetime import UTC, datetime
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chunav_core.campaign import find_zone
from chunav_core.errors import ChunavError
from chunav_core.post import Post
from chunav_ingest import json_document, tables
from chunav_ingest.files import PostFile
from chunav_ingest.formats.markup import plain_text
from chunav_ingest.records import pack, unpack
from chunav_ingest.rows import BadRow
from chunav_ingest.times import parse_time
from tests.ingest import test_exports as exports
from tests.support.fuzz import RANDOM, altered, damaged, flipped, unzipped, zipped
from tests.support.platforms import commit, status

ROW = {"id": exports.ID, "created_at": "19/04/2024 12.00 pm", "text": "Queues, वोट", "user": "a"}
TABLE = "Tips\nid,date,text,location\n" + '1,2024-04-19 12:00,"Queues,\n""long""",Goa\n' * 3
CHAT = "19/04/24, 12:00 - asha: one\nmore\n[19/04/24, 12:00:00 PM] ravi: <Media omitted>\n"
OBJECTS = [
    *(ROW, exports.PAGE, exports.V1, {"data": exports.CAPTURE}, commit(1, "vote"), commit(1)),
    status(1, edited_at=exports.ISO),
    {
        "id": 42,
        "messages": [exports.MESSAGE | {"text": exports.PIECES, "edited_unixtime": "1" * 10}],
    },
    {"columns": ["id", "text"], "data": [[1, "one"]]},
    {"id": {"0": 1}, "text": {"0": "one"}},
    {"delete": {"status": {"id_str": exports.ID}}},
]
TEXTS = [TABLE, TABLE.replace(",", "\t"), CHAT, *exports.REPOSTS.values()]
TIMES = [exports.ISO, exports.OLD, "19/04/2024 9.05 pm", "1713508200", "45401.5", "4 May 2024 IST"]


@cache
def workbook():
    from openpyxl import Workbook

    book, saved = Workbook(), io.BytesIO()
    for row in (["id", "time", "text"], [1, datetime.fromisoformat("2024-04-19"), "one"]):
        book.active.append(row)
    book.save(saved)
    return {name: part for name, part in unzipped(saved.getvalue()).items() if "xml" in name} | {
        "docProps/core.xml": "<coreProperties/>"  # which held the time of saving
    }


@cache
def parquet():
    import pyarrow.parquet

    saved = io.BytesIO()
    row = ROW | {"created_at": datetime(2024, 4, 19, tzinfo=UTC), "user": {"username": "a"}}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row] * 3), saved)
    return saved.getvalue()


def damaged_workbook(random):
    parts = workbook()
    name = random.choice([name for name in parts if "theme" not in name])
    pieces = str(parts[name], "utf-8") if isinstance(parts[name], bytes) else parts[name]
    pieces = pieces.split('"')  # every other one is an attribute's value
    n = random.randrange(len(pieces))
    pieces[n] = damaged(pieces[n], random)
    return zipped(parts | {name: '"'.join(pieces)})


def damaged_zip(random):
    method = random.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA])
    return flipped(zipped({"वोट.csv": TABLE, "b.txt": CHAT}, method), random)


DAMAGED = {
    "text": lambda random: damaged(random.choice(TEXTS).encode(), random),
    "lines": lambda random: exports.lines(altered(random.choice(OBJECTS), random)).encode(),
    "document": lambda random: json.dumps([altered(random.choice(OBJECTS), random)]).encode(),
    "gzip": lambda random: flipped(gzip.compress(TABLE.encode(), mtime=0), random),
    "zip": damaged_zip,
    "workbook": damaged_workbook,
    "workbook's zip": lambda random: flipped(zipped(workbook()), random),
    "parquet": lambda random: flipped(parquet(), random),
}


def read(folder, content):
    (folder / "posts").write_bytes(content)
    items = list(PostFile(folder / "posts", find_zone("Asia/Kolkata"), "dmy"))
    events = [item for item in items if not isinstance(item, BadRow)]
    assert all(item.reason for item in items if isinstance(item, BadRow))
    assert [event for record in pack(events) for event in unpack(record).events] == events
    for post in (event for event in events if isinstance(event, Post)):
        (post.edited_at or post.created_at).astimezone(UTC)  # as the database does
    return items


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", DAMAGED)
@settings(max_examples=150)
@given(random=RANDOM)
def test_damage_gives_rows_or_an_error_that_names_the_file(tmp_path, kind, random):
    try:
        read(tmp_path, DAMAGED[kind](random))
    except ChunavError as error:
        assert "posts" in str(error)
        assert len(str(error)) < 1_000


def as_csv(rows):
    written = io.StringIO()
    writer = csv.DictWriter(written, ROW)
    writer.writeheader()
    writer.writerows(rows)
    return written.getvalue()


@pytest.mark.parametrize("write", [as_csv, json.dumps, lambda rows: exports.lines(*rows)])
@given(random=RANDOM)
def test_each_row_is_a_post_or_a_reject_whatever_its_cells_hold(tmp_path, write, random):
    rows = [ROW, *(altered(ROW, random) for _ in "abc"), ROW]
    items = read(tmp_path, write(rows).encode(errors="surrogatepass"))
    assert len(items) == len(rows)
    assert items[0].text == items[-1].text == ROW["text"]


@settings(max_examples=300)
@given(st.sampled_from(TIMES), RANDOM, st.sampled_from([None, "dmy", "mdy"]))
def test_a_damaged_time_is_read_or_named(sample, random, order):
    try:
        parse_time(damaged(sample, random), order).utcoffset()
    except ValueError as error:
        assert "time" in str(error) or "day or the month" in str(error)


@given(st.lists(st.text('a,}"\\u😀\ud83d\ude00…', max_size=8), min_size=1), st.integers(1, 40))
def test_half_an_emoji_reads_alike_in_a_document_and_in_lines(tmp_path, monkeypatch, texts, piece):
    monkeypatch.setattr(json_document, "_PIECE", piece)
    rows = [ROW | {"text": "x" + text.replace("\\", "\\u"), "a": float("nan")} for text in texts]
    assert read(tmp_path, json.dumps(rows).encode()) == read(
        tmp_path, exports.lines(*rows).encode()
    )


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<P>a &lt;b&gt;<BR/><a title="x > y">c</a></P><!-- no -->', "a <b>\nc"),
        ("1 < 2 <3 <![x ]>", "1 < 2 <3"),
        (f"&#{'1' * 5_000};", "\ufffd"),
    ],
    ids=["tags", "no tags", "entity"],
)
def test_html_gives_its_words(html, text):
    assert plain_text(html) == text


def test_a_header_that_is_not_utf8_does_not_stop_a_row_being_rejected(tmp_path):
    post, reject = read(tmp_path, b"text,caf\xe9\none,1\n,2\n")
    assert (post.text, reject.reason) == ("one", "the text is empty")


def test_an_edit_in_no_real_year_is_rejected(tmp_path):
    [reject] = read(tmp_path, json.dumps(status(1, edited_at="0001-01-01T00:00+05:30")).encode())
    assert "the year 1 " in reject.reason


def test_only_so_much_is_unpacked_to_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_COPIED", len(parquet()))
    assert len(read(tmp_path, gzip.compress(parquet()))) == 3
    with pytest.raises(ChunavError, match="unpacks to more than"):
        read(tmp_path, gzip.compress(parquet() + b"more"))
