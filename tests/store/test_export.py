import csv
import io
import json
from contextlib import closing

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_core.campaign import find_zone
from chunav_core.copies import marks_of
from chunav_core.errors import ChunavError
from chunav_store.database import Database
from chunav_store.pseudonyms import KEY_VARIABLE, Pseudonyms, pseudonyms_of
from chunav_store.questions import export
from chunav_store.questions.copies import find_message, most_pasted
from chunav_store.questions.export import MEDIA_TYPES, export_posts
from chunav_store.questions.listing import find_posts
from chunav_store.questions.selection import Selection
from tests.support.posts import judged, write_batch

TWEET_ID = "1781234567890123456"
NAMES = Pseudonyms(b"key")


def exported(database, format, selection=None, identities=False):
    stream, zone = io.BytesIO(), find_zone("Asia/Kolkata")
    selection = selection or Selection()
    size = export_posts(database, selection, stream, format, identities=identities, zone=zone)
    stream.seek(0)
    if format == "csv":
        rows = list(csv.DictReader(io.TextIOWrapper(stream, "utf-8-sig", newline="")))
    elif format == "jsonl":
        rows = list(map(json.loads, stream))
    elif format == "parquet":
        rows = pyarrow.parquet.read_table(stream).to_pylist()
    else:
        rows = []
        for sheet in openpyxl.load_workbook(stream):
            assert all(cell.data_type != "f" for row in sheet for cell in row)
            header, *values = sheet.values
            rows += [dict(zip(header, row, strict=True)) for row in values]
    assert size == len(rows)
    return rows


@pytest.mark.parametrize("format", MEDIA_TYPES)
def test_an_export_has_the_listed_rows_with_whole_ids_and_no_formula(database, format):
    texts = ["=1+1", 'वोट, "தேர்தல்"\nline', "{=1+1}"]
    batch = [
        judged(id, text=t, hate=True) for id, t in zip([TWEET_ID, "007", 3], texts, strict=True)
    ]
    write_batch(database, [*batch, judged(4)])
    rows = exported(database, format, Selection(flagged=True))
    listed = find_posts(database, Selection(flagged=True), identities=False, limit=9)
    guard = "'" if format == "csv" else ""
    assert [row["key"] for row in rows] == [post.key for post in listed]
    assert [row["id"] for row in rows] == ["3", f"{guard}007", guard + TWEET_ID]
    assert [row["text"] for row in rows] == [texts[2], texts[1], guard + texts[0]]
    assert str(rows[0]["created_at"]).replace("T", " ").startswith("2024-04-19 12:00:00")
    assert exported(database, format, Selection(source=("none",))) == []


def test_what_outgrows_a_sheet_or_a_cell_runs_on(database, monkeypatch):
    monkeypatch.setattr(export, "_SHEET_ROWS", 2)
    long = "vote " * 8_000
    write_batch(database, [judged(n, text=long) for n in range(5)])
    assert [row["text"] + row[None] for row in exported(database, "xlsx")] == [long] * 5


def test_nothing_names_an_author_unless_asked_to(database):
    named = {"author": "Asha_R", "url": "https://x.com/Asha_R/1", "location": "Asha's street"}
    text = "RT @asha_r: all of you see x.com/Asha_R/status/1"
    write_batch(database, [judged(f"at://asha.in/{n}", text=text, **named) for n in range(2)])
    rows = exported(database, "jsonl")
    assert "asha" not in repr([rows, most_pasted(database, Selection(), 1)]).lower()
    assert rows[0]["text"] == f"RT @{rows[0]['author']}: all of you see [link]"
    assert (
        exported(database, "jsonl", identities=True)[0].items() >= (named | {"text": text}).items()
    )


@pytest.mark.parametrize(
    "name",
    [
        *("@asha.bsky.social", "@asha@mastodon.social", "＠asha", "@ravi-asha", "@आशा"),
        *("@\u2068Ravi asha\u2069", "asha.rao@example.org", "t.me/asha", "WWW.asha.in"),
        "https://asha.example.org",
    ],
)
def test_handles_and_links_in_text_are_hidden_whole(name):
    before, hidden, after = NAMES.text("x", f"and/or {name} 19.4/20").split()
    assert (before, after) == ("and/or", "19.4/20")
    assert hidden in ("[link]", "[email]") or (hidden[6:].isalnum() and len(hidden) == 18)


def test_an_id_that_holds_its_author_is_hidden():
    assert NAMES.id("x", TWEET_ID, "asha") == TWEET_ID
    assert all(NAMES.id("x", id, "@Asha").startswith("post-") for id in ("asha_17", "1001:17"))


def test_the_key_is_the_databases_own_or_the_environments(database_url, tmp_path, monkeypatch):
    def pseudonym(url):
        with closing(Database(url)) as database:
            return pseudonyms_of(database).author("x", "asha")

    other = f"sqlite:///{tmp_path}/other.db"
    assert pseudonym(database_url) == pseudonym(database_url) != pseudonym(other)
    monkeypatch.setenv(KEY_VARIABLE, "a secret that both share")
    assert pseudonym(database_url) == pseudonym(other)
    monkeypatch.setenv(KEY_VARIABLE, "short")
    with pytest.raises(ChunavError, match="at least 16"):
        pseudonym(other)


def test_a_text_cannot_write_a_workbooks_own_xml(database):
    cell = '<r><t>a</t></r></is></c><c r="Z2"><f>1+1</f></c><c t="inlineStr"><is><r><t>b</t></r>'
    texts = [cell, "<r>a & b</r>"]
    write_batch(database, [judged(n, text=text, minutes=-n) for n, text in enumerate(texts)])
    assert [row["text"] for row in exported(database, "xlsx")] == texts


def test_a_known_posts_key_cannot_be_looked_for_among_pseudonyms(database):
    write_batch(database, [known := judged("1001:17")])
    assert known.post.key not in repr(exported(database, "jsonl"))
    assert exported(database, "jsonl", identities=True)[0]["key"] == known.post.key


def test_a_messages_id_confirms_no_guess_at_a_masked_handle(database):
    write_batch(database, [judged(n, text="@asha liar") for n in range(2)])
    guess = f"{marks_of(['@asha liar'])[0][0]:016x}"
    [pasted] = most_pasted(database, Selection(), 1)
    assert {row["message"] for row in exported(database, "jsonl")} == {pasted.message} != {guess}
    for id, copies in {pasted.message: 2, guess: 0}.items():
        selection = Selection(message=find_message(database, id))
        assert len(exported(database, "jsonl", selection)) == copies


@given(st.integers(0, 2**63 - 1).map("{:016x}".format))
def test_a_messages_id_keeps_its_form_and_only_the_key_undoes_it(stored):
    shown = NAMES.message(stored)
    assert len(shown) == 16 and int(shown, 16) < 2**63
    assert NAMES.stored_message(shown) == stored != Pseudonyms(b"other").stored_message(shown)


def test_a_word_with_an_at_sign_for_a_letter_is_no_handle():
    words = "h@ram, (B@STARD) ch@m@r isl@m. jih@di murd@bad m@darchod"
    assert NAMES.text("x", words) == words


@pytest.mark.parametrize(
    "text",
    [
        *("RT@ravi", "thanks@ravi", "ji@ravi", "Dr@ravi", "जी@ravi", "@b@ravi", "h@ravi_1"),
        *("h@ravi.in", "h@ravi-k", "h@ram@ravi_kumar", "h@ram @ravi", "r@ravishankar"),
    ],
)
def test_a_handle_that_lacks_a_space_is_still_hidden(text):
    assert "ravi" not in NAMES.text("x", text)
