import csv
import gzip
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from chunav_core.errors import ChunavError
from chunav_ingest import head, json_document
from chunav_ingest.rows import MAX_LINE, Record
from chunav_ingest.tables import BadRow, read_rows

TEXTS = st.text(st.sampled_from('ab वोட்,;|\t"\n'), min_size=1).map(lambda text: f"x{text}x")


def read(tmp_path, content):
    """Each row's text, or its line number if it is bad."""
    path = tmp_path / "posts.dat"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    rows = read_rows(path, [["text", "tweet"]])
    return [row.line if isinstance(row, BadRow) else row.get("text", "tweet") for row in rows]


@given(st.lists(TEXTS, max_size=8), st.sampled_from(",\t;|"), st.sampled_from(["\n", "\r\n"]))
def test_what_a_csv_writer_wrote_is_read_back(tmp_path, texts, delimiter, newline):
    written = io.StringIO()
    writer = csv.writer(written, delimiter=delimiter, lineterminator=newline)
    writer.writerows([("id", "text"), *enumerate(texts)])
    assert read(tmp_path, written.getvalue()) == texts


@given(st.lists(TEXTS, min_size=1, max_size=8))
def test_json_lines_are_read_back(tmp_path, texts):
    assert read(tmp_path, "\n\n".join(json.dumps({"Text": text}) for text in texts)) == texts


@given(st.sampled_from([b"id,text\n", b'{"text": "a"}\n', b"text\n"]), st.binary(max_size=200))
def test_any_bytes_after_the_first_line_give_rows_and_no_crash(tmp_path, start, rest):
    assert len(read(tmp_path, start + rest)) <= len((start + rest).splitlines())


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffid,TEXT\r\n1,one\r\n2,two",
        "Booth reports, April\n\n id ; Tweet \n1;one\n;\n\n2;two\n",
        "Tweets\nid,tweet\n1,one\n2,two\n",
        "\n" * 300 + "id,text\n1,one\n" + ",\n" * 300 + "\ufeffid,text\n2,two\n",
        '[{"text": "one", "place": NaN}, {"text": "two"}]',
        '{\n "message": "ok",\n "data": [{"text": "one"}, {"text": "two"}]\n}',
        '{\n "text": "one"\n}\n{\n "text": "two", "items": [{"text": "no"}]\n}',
        '{"id": {"0": 1, "1": 2}, "text": {"0": "one", "1": "two"}}',
        '{"0": {"text": "one"}, "1": {"text": "two"}}',
        '{"columns": ["id", "text"], "index": [0, 1], "data": [[1, "one"], [2, "two"]]}',
        "id,text\r\r\n1,one\r\r\n2,two\r\r\n",
        "text,description,description\none,a,b\ntwo,c,d",
        '{"text": "one", "score": NaN}\n{"text": "two", "bio": "\\ud83d"}',
        "Details,,,,Counts\nid,text,a,b,c\n1,one\n2,two\n",
        "sep=;\nid;text\n1;one\n2;two\n",
        ",id,text,,\n0,1,one,,\n,id,text,,\n1,2,two\n",
        'id, text\r1, "one"\r2, two\r',
        gzip.compress(b"id\ttext\n1\tone\n2\ttwo\n", mtime=0),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, content):
    assert read(tmp_path, content) == ["one", "two"]


def test_a_single_column_keeps_its_commas_and_quotes(tmp_path):
    assert read(tmp_path, 'text\none, two\n"Vote," she said\n') == ["one, two", '"Vote," she said']


def test_quotes_in_unquoted_tsv_swallow_no_row(tmp_path):
    content = 'id\tuser\ttext\n1\ta\t"one\n2\tb\ttwo"\n'
    assert read(tmp_path, content) == ['"one', 'two"']


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_is_read(tmp_path, pack):
    import pyarrow.parquet

    saved = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"Text": ["one", None], "n": [1, 2]}), saved)
    assert read(tmp_path, pack(saved.getvalue())) == ["one", None]


def test_each_table_in_a_zip_is_read(tmp_path):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in {
            "a.csv": "text\none",
            "b.json": '{"text": "two"}',
            "c.jpg": "?",
        }.items():
            archive.writestr(name, content)
    assert read(tmp_path, saved.getvalue()) == ["one", "two"]


@given(st.lists(st.lists(TEXTS, max_size=5), max_size=4), st.integers(0, 400))
def test_a_document_read_in_parts_gives_each_post_once(tmp_path, monkeypatch, chats, part):
    monkeypatch.setattr(json_document, "PART", part)
    listed = [
        {"messages": [{"tags": [{}], "text": text, "items": [{"a": 1}]} for text in chat]}
        for chat in chats
    ]
    document = {"chats": {"list": listed}, "left_chats": {"list": listed}}
    assert read(tmp_path, json.dumps(document, indent=1)) == 2 * [t for c in chats for t in c]


def test_every_sheet_with_a_text_column_is_read(tmp_path):
    workbook, saved = Workbook(), io.BytesIO()
    workbook.active.append(["About this file"])
    for text in ("one", "two"):
        sheet = workbook.create_sheet()
        for row in (["Reports"], [], ["ID", "Text"], [1, text]):
            sheet.append(row)
    workbook.save(saved)
    assert read(tmp_path, saved.getvalue()) == ["one", "two"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('id,text\n1,"open\n2,two\n3,"three"\n', [2, "two", "three"]),
        ('id,text\n1,"a\nb"\n2,too,many\n3,three\n', ["a\nb", 4, "three"]),
        (b"id,text\n1,caf\xe9\n2,two\n", [2, "two"]),
        ('{"text": "one"}\n{"text": \n[1]\n{"text": "four"}', ["one", 2, 3, "four"]),
        pytest.param('{"a":' * 100_000 + '\n{"text": "two"}', [1, "two"], id="nested"),
        pytest.param(f"id,text\n1,{'x' * MAX_LINE}\n2,two\n", [2, "two"], id="long"),
    ],
)
def test_a_bad_row_has_its_line_number_and_the_rest_are_kept(tmp_path, content, expected):
    assert read(tmp_path, content) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id;kind;words\n1;tweet;hello\n", "no text column .found 'id', 'kind', 'words'"),
        ('{"words": "hello"}', "no text column"),
        ("text,Text\na,b\n", "two columns"),
        ("\n\n", "empty"),
        ("id,text\n".encode("utf-16"), "not UTF-8"),
        ('[{"text": "one"}, {"te', "cut short"),
        ('[{"a":' * 200, "levels"),
        (b"PAR1 and no more", "Parquet"),
        (b"PK\x03\x04 and no more", "workbook"),
        (gzip.compress(b"id,text\n1,one\n", mtime=0)[:-9], "ended before"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, content, cause):
    with pytest.raises(ChunavError, match=f"posts.dat.*{cause}"):
        read(tmp_path, content)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_lone_carriage_return_does_not_cut_a_post(tmp_path, pack):
    content = b'id,text,user\n1,one\rmore,a\n2,"two\rmore\r\nyet",b\n'
    assert read(tmp_path, pack(content)) == ["one\nmore", "two\nmore\nyet"]


def test_an_index_column_may_have_no_place_in_the_header(tmp_path):
    texts = [f"post {n}" for n in range(6)]
    numbered = "".join(f"{n},{text},{'Goa' * n}\n" for n, text in enumerate(texts))
    assert read(tmp_path, f"text,location\n{numbered}") == texts
    closed = "".join(f"{n},{text},\n" for n, text in enumerate(texts))
    assert read(tmp_path, f"id,text\n{closed}") == texts


def test_quotes_may_be_escaped_by_a_backslash(tmp_path):
    content = '"id","text"\n"1","say \\"no\\", now"\n"2","5\\" of rain"\n"3","three"\n'
    assert read(tmp_path, content) == ['say "no", now', '5" of rain', "three"]


def test_a_workbooks_line_breaks_are_line_breaks(tmp_path):
    workbook, saved = Workbook(), io.BytesIO()
    for text in ("text", "one_x000D_\ntwo"):
        workbook.active.append([text])
    workbook.save(saved)
    assert read(tmp_path, saved.getvalue()) == ["one\ntwo"]


def test_lines_that_each_leave_a_quote_open_are_read_only_a_few_times(tmp_path, monkeypatch):
    parsed, reader = [], csv.reader

    def counting(lines, **options):
        return reader((parsed.append(line) or line for line in lines), **options)

    monkeypatch.setattr(csv, "reader", counting)
    content = "id,text\n" + '1","open\n' * 3_000 + '2,"two\nlines"\n'
    assert read(tmp_path, content) == ['"open'] * 3_000 + ["two\nlines"]
    assert len(parsed) < 5 * 3_000


def test_few_large_rows_are_held_and_none_is_lost(monkeypatch):
    monkeypatch.setattr(head, "MOST_BYTES", 25_000)
    rows = [Record(n, {"text": "a", "notes": [{"body": "x" * 10_000}]}) for n in range(9)]
    rest = iter(rows)
    assert (head.take_head(rest), list(rest)) == (rows[:3], rows[3:])
