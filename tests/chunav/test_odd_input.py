"""What users type or save, damaged, gets an answer or a refusal that names its cause."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from chunav.labelled import read_examples
from chunav_core.campaign import find_zone
from chunav_core.errors import ChunavError
from chunav_stream.alerts.backtest import backtest
from chunav_stream.alerts.counts_file import read_counts
from chunav_stream.alerts.detector import Detector
from tests.chunav.test_http_api import local  # noqa: F401 (a fixture)
from tests.support.fuzz import PIECES, RANDOM, damaged

ASKED = {
    "since": "2024-04-19T12:00+05:30",
    "until": "20/04/2024",
    "state": "UP,Tamil Nadu",
    "topic": "1",
    "source": "x",
    "actor": "BJP",
    "search": 'लंबी OR booth -"late today"',
    "message": "0123456789abcdef",
    "fake": "true",
}
COUNTS = 'time,series,posts,flagged\n2024-04-19 12:00,UP,"1,200",3\n19/04/2024 12:05,UP,40,0\n'
LABELLED = "text,hate,target\none,1,community\ntwo,not hate,\nthree,0.0,n/a\n"


@settings(max_examples=100)
@given(st.sampled_from(["query", "posts", "messages", "export"]), RANDOM)
def test_the_api_answers_or_says_what_is_wrong(local, route, random):  # noqa: F811
    name = random.choice(list(ASKED))
    typed = random.choice([damaged(ASKED[name], random), random.choice(PIECES)])
    reply = local.get(f"/v1/{route}", params={name: typed})
    assert reply.status_code == 200 or (reply.status_code == 400 and reply.json()["detail"])


def test_a_list_is_as_limited_with_commas_as_without(local):  # noqa: F811
    def ask(values):
        lists = [range(start, min(start + 50, values)) for start in range(0, values, 50)]
        return local.get("/v1/query", params={"topic": [",".join(map(str, n)) for n in lists]})

    assert ask(100).status_code == 200
    assert "100" in ask(101).json()["detail"]


@settings(max_examples=150)
@given(RANDOM)
def test_damaged_counts_are_all_read_or_the_file_is_refused(tmp_path, random):
    (tmp_path / "counts.csv").write_bytes(damaged(COUNTS.encode(), random))
    try:
        counts = read_counts(tmp_path / "counts.csv", find_zone("IST"))
    except ChunavError as error:
        assert "counts.csv" in str(error)
    else:
        assert (counts.flagged <= counts.judged).all()
        assert backtest(Detector(1).run(counts)).spikes == []


@settings(max_examples=150)
@given(RANDOM)
def test_damaged_labels_give_examples_or_a_refusal(tmp_path, monkeypatch, random):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "labels.csv").write_bytes(damaged(LABELLED.encode(), random))
    with suppress(ChunavError):
        assert all(read_examples([tmp_path / "labels.csv"]).texts)
