import json
from contextlib import closing
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from chunav_core.campaign import load_campaign
from chunav_core.errors import ChunavError
from chunav_store.alerts.incidents import Alarm
from chunav_store.database import Database
from chunav_stream.alerts.counts_file import read_counts
from chunav_stream.alerts.incidents import reconcile
from tests.support.posts import NOON
from tests.support.receiver import Receiver

HEADER = "time,series,posts,flagged\n"
INDIA = ZoneInfo("Asia/Kolkata")


def test_backtest_prints_one_row_for_a_spike(chunav, tmp_path):
    rows = [
        f"{NOON + timedelta(minutes=5 * n)},{name},100,{40 if name == 'b' and n >= 576 else 8}\n"
        for n in range(600)
        for name in "ab"
    ]
    (tmp_path / "counts.csv").write_text(HEADER + "".join(reversed(rows)))
    spike = json.loads(chunav("alerts", "backtest", "counts.csv", "--format", "jsonl").stdout)
    assert (spike["series"], spike["time"]) == ("b", "2024-04-21T12:05:00+05:30")
    assert (spike["posts"], spike["flagged"], round(spike["expected"])) == (1200, 160, 96)


def test_counts_as_a_spreadsheet_saves_them(tmp_path):
    path = tmp_path / "counts.csv"
    rows = "01/04/2024 12:00;a;1,20,000;7.0\n\n19/04/2024 12:00;A;5;0\n19/04/2024 12:00;a;5;0\n"
    path.write_text(f"April\nTime;Series;Posts;Flagged\n{rows}")
    counts = read_counts(path, INDIA)
    assert (counts.bucket - NOON.timestamp()).tolist() == [-18 * 86_400, 0]
    assert (counts.judged.tolist(), counts.flagged.tolist()) == ([120_000, 5], [7, 0])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "no counts"),
        ("2024-04-19 12:00,a,5,6", "line 2: 6 flagged is more"),
        ("2024-04-19 12:00,a,-5,0", "not a count"),
        ("2024-04-19 12:00,a,1.200,0", "not a count"),
        ("2024-04-19 12:00,a,5,", "`flagged` is empty"),
        ("noon,a,5,0", "cannot read the time"),
        ("01/02/2024 12:00,a,5,0", "--date-order"),
        ("2024-04-19 12:00,a,5,0\n2024-04-19 12:01,a,6,0", "lines 2 and 3"),
    ],
)
def test_wrong_counts_are_refused(rows, cause, tmp_path):
    (tmp_path / "counts.csv").write_text(HEADER + rows)
    with pytest.raises(ChunavError, match=cause):
        read_counts(tmp_path / "counts.csv", INDIA)


def test_list_ack_and_silence(chunav, tmp_path):
    def listed():
        row = json.loads(chunav("alerts", "list", "--format", "jsonl").stdout)
        return row["title"], row["status"], row["by"]

    now = datetime.now(UTC)
    with closing(Database(f"sqlite:///{tmp_path}/chunav.db")) as database:
        alarm = Alarm(key="worker", title="Behind", since=now, latest=now)
        reconcile(database, load_campaign().alerts, "worker", [alarm], now)
    chunav("alerts", "ack", 1, "--by", "Asha")
    assert listed() == ("Behind", "acknowledged", "Asha")
    chunav("alerts", "silence", 1, "--for", "1.5 Hours", "--by", "Ravi")
    assert listed() == ("Behind", "silenced", "Ravi")
    assert "no incident 2" in chunav.fails("alerts", "ack", 2)
    assert "length of time" in chunav.fails("alerts", "silence", 1, "--for", "2")


def test_each_channel_is_tried_though_one_fails(chunav, tmp_path):
    (tmp_path / "campaign.toml").write_text(
        '[alerts]\nchannels = [{name = "unset", url_env = "CHUNAV_A"},'
        ' {name = "good", url_env = "CHUNAV_B"}]'
    )
    with closing(Receiver()) as receiver:
        env = {"CHUNAV_B": receiver.url.replace("http", "json")}
        done = chunav("alerts", "test", env=env, check=False)
    _, unset, good = done.stdout.splitlines()
    assert (done.returncode, good.split()) == (1, ["good", "sent"])
    assert "set the environment variable CHUNAV_A" in unset
    assert json.loads(receiver.requests[0].body)["title"] == "Test from Chunav Watch"
