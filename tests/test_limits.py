"""Input at each limit and far past it, through the real command with capped memory and CPU time."""

import gzip
import json
import re
import subprocess
import sys
import zipfile
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from chunav_core.errors import ChunavError
from chunav_core.post import MAX_TEXT
from chunav_dashboard.choropleth import MAX_BYTES, read_outlines
from chunav_store.database import Database
from tests.ingest.test_damaged_files import workbook
from tests.support.fuzz import zipped
from tests.support.posts import judged, write_batch
from tests.support.processes import (
    dashboard_answers,
    environment,
    free_port,
    listening,
    patched,
    wait_until,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps")

CAPS = """from resource import *
setrlimit(RLIMIT_AS, (1_500_000_000,) * 2), setrlimit(RLIMIT_CPU, (30, 30))"""
# Each thread of a library reserves memory, and a large machine starts many.
FEW_THREADS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def capped(tmp_path):
    def run(content, *arguments):
        """The exit status, and standard error. The command's last argument is the file."""
        (tmp_path / "input").write_bytes(content.encode() if isinstance(content, str) else content)
        command = [*patched(CAPS), *arguments, "input"]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment(FEW_THREADS), capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done.returncode, done.stderr

    return run


def swollen(start, repeated, megabytes, end=b""):
    """A small gzip file that unpacks to so much."""
    middle = gzip.compress(repeated * (1_000_000 // len(repeated)))
    return gzip.compress(start) + middle * megabytes + gzip.compress(end)


def with_last_row(number):
    sheet = workbook()[SHEET].replace(b'<row r="2"', b'<row r="%d"' % number)
    return zipped(workbook() | {SHEET: sheet})


def claiming_to_be_large(parts):
    """By the zip's index, each part unpacks to 4 GB."""
    size = (4 * 10**9).to_bytes(4, "little")
    return re.sub(rb"(?s)(PK\x01\x02.{20}).{4}", lambda entry: entry[1] + size, zipped(parts))


REFUSED = {
    "a JSON value is over": lambda: swollen(b'[{"text": "', b"x", 2_000),
    "a JSON object is over": lambda: swollen(b"[{", b'"%s": 1,' % (b"x" * 9_000), 2_000),
    "100 levels": lambda: swollen(b"[", b'{"a":[', 2_000),
    "a number that is too large": lambda: f'[{{"text": "one", "n": {"9" * 5_000}}}]',
    "more than 1,048,576 rows": lambda: with_last_row(2 * 10**9),
    "more than 1 GB": lambda: claiming_to_be_large(workbook()),
    "more than 20,000 columns": lambda: "text" + ",c" * 100_000 + "\none" * 3_000,
    "packed in an unusual way": lambda: zipped({"a.csv": "text\none"}, zipfile.ZIP_BZIP2),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_past_a_limit_is_refused_in_a_line(capped, cause):
    status, said = capped(REFUSED[cause](), "classify")
    assert (status, len(said.splitlines())) == (1, 1)
    assert cause in said


def test_a_row_past_a_limit_costs_no_other(capped):
    rows = (
        f"id,text\n1,{'x' * MAX_TEXT}\n2,{'x' * (MAX_TEXT + 1)}\n" + ",\n" * 20_000,
        f'3,"open\n4,{"x" * 6_000_000}","\n5,{"y" * 6_000_000}\n6,six"\n7,',
    )
    status, said = capped(swollen("".join(rows).encode(), b"x", 100, b"\n8,eight\n"), "classify")
    assert status == 0
    assert "read 8, classified 3, rejected 5" in said


def test_the_longest_and_most_repetitive_posts_are_stored(capped):
    shapes = [
        ("#", "1"),
        ("&#", "1"),
        ("#", "\u0f73"),
        ("", "\uff9e\u0301"),
        ("", "a@b."),
        ("", "<a "),
    ]
    texts = [f"{start}{unit * MAX_TEXT}"[: MAX_TEXT - 1] + "a" for start, unit in shapes]
    time = "2024-04-19T12:00Z"
    rows = [{"text": text, "time": time, "location": text} for text in texts]
    rows.append({"uri": "1", "content": texts[-1], "account": {"acct": "a"}, "created_at": time})
    status, said = capped("\n".join(map(json.dumps, rows)), "run", "--no-filter")
    assert status == 0
    assert f"stored {len(rows)}" in said


def test_a_bundle_that_is_too_large_is_refused(capped):
    status, said = capped(claiming_to_be_large(dict.fromkeys("abc", "")), "evidence", "verify")
    assert status == 1
    assert "8 GB" in said


def test_a_file_of_too_many_series_is_refused(capped):
    rows = "".join(f"2024-04-19 12:00,s{n},5,1\n" for n in range(100_000))
    status, said = capped(f"time,series,posts,flagged\n{rows}", "alerts", "backtest")
    assert status == 1
    assert "over 10,000 series" in said


@pytest.fixture
def capped_server(chunav, tmp_path):
    """On 501 posts, each with a source and five minutes of its own."""

    def start(*arguments):
        def ask(path, body=None):
            with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
                connection.request("POST" if body else "GET", path, body)
                answer = connection.getresponse()
                return answer.status, answer.read().decode()

        port = free_port()
        process = chunav.start(*arguments, "--port", port, env=FEW_THREADS, command=patched(CAPS))
        is_up = dashboard_answers if "dashboard" in arguments else listening
        wait_until(lambda: process.poll() is not None or is_up(port))
        return ask

    with closing(Database(f"sqlite:///{tmp_path}/chunav.db")) as database:
        write_batch(database, [judged(n, source=f"s{n}", minutes=5 * n) for n in range(501)])
    return start


def test_the_api_answers_at_each_limit_and_refuses_just_past_it(capped_server):
    ask = capped_server("api")
    sources = ",".join(f"s{n}" for n in range(100))
    for path, allowed, more, cause in [
        ("posts?limit=", "1000", "1001", "1000"),
        ("posts?grouped=1&offset=", "10000", "10001", "10000"),
        ("query?by=5min,source&until=", "2024-04-21T05:40", "2024-04-21T05:45", "250,000"),
        ("query?source=", sources, f"{sources},s", "at most 100 values"),
        ("query?", "topic=1&" * 100, "topic=1&" * 101, "at most 100 items"),
        ("query?source=", "s" * 1_000, "s" * 1_001, "at most 1000 characters"),
        ("query?search=", "a+" * 249 + "bb", "a+" * 250 + "b", "at most 500 characters"),
        ("export?search=", "a+OR+" * 99 + "bbbbb", "a+OR+" * 100 + "b", "at most 500 characters"),
        ("query?", f"source={'s' * 1_000}&" * 15, f"source={'s' * 1_000}&" * 101, ""),
    ]:
        assert ask(f"/v1/{path}{allowed}")[0] == 200, path
        status, said = ask(f"/v1/{path}{more}")
        assert status == 400 and cause in said and len(said) < 200, (path, said[:300])


def test_a_sign_in_form_past_a_limit_is_refused(capped_server):
    ask = capped_server("dashboard", "--accounts")
    for name, password, refusal in [
        ("a" * 65, "b", 400),
        ("a", "b" * 257, 400),
        ("a", "b" * 16_384, 413),
    ]:
        assert ask("/sign-in", urlencode({"name": name, "password": password}))[0] == refusal


def test_a_map_past_its_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "map.geojson").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ChunavError, match="over 50 MB"):
        read_outlines(path)
