"""The spike detector beside ROOST Coop's alarm: `python benchmarks/spikes.py [--help]`."""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.signal import lfilter
from scipy.stats import binom
from simulated_counts import DAY, DAYS, UNSCORED_DAYS, WORLDS, Stream, simulate

from chunav_core.campaign import load_campaign
from chunav_core.verdict import TARGETS
from chunav_ingest.times import parse_time
from chunav_stream.alerts.detector import Counts, Detector

START = 1_711_929_600  # a midnight, UTC
GRACE = 12  # buckets after a surge in which an alarm is not false; the peer's hour must end
Alarms = list[tuple[int, int]]  # a series, and the last bucket seen


def ours(stream: Stream, false_alarms_per_week: float) -> Alarms:
    series, bucket = np.indices(stream.posts.shape).reshape(2, -1)
    names = [str(row) for row in range(len(stream.posts))]
    counts = Counts(
        names, series, START + 300 * bucket, stream.posts.ravel(), stream.flagged.ravel()
    )
    return [
        (int(hour.names[row]), (hour.start - START) // 300 + column)
        for hour in Detector(false_alarms_per_week).run(counts)
        for row, column in np.argwhere(hour.began)
    ]


def peer(stream: Stream) -> Alarms:
    """An hourly exact binomial test at 0.005 against the week before, weighted 0.98 an hour,
    at 1.25 times that baseline or more. Hours that alarm in a row count as one alarm."""
    posts, flagged = (c.reshape(len(c), -1, 12).sum(2) for c in (stream.posts, stream.flagged))
    weights = np.append(0, 0.98 ** np.arange(168))
    baseline = lfilter(weights, 1, flagged) / np.maximum(lfilter(weights, 1, posts), 1e-9)
    alarming = binom.sf(flagged - 1, posts, baseline) < 0.005
    alarming &= flagged >= 1.25 * baseline * posts
    alarming[:, : UNSCORED_DAYS * 24] = False
    return [(row, hour * 12 + 11) for row, hour in np.argwhere(alarming)]


def score(stream: Stream, alarms: Alarms) -> tuple[list[float], int]:
    """Minutes from each surge's start to its alarm, NaN if missed; and the false alarms."""
    raised = np.zeros((len(stream.posts), DAYS * DAY), dtype=bool)
    raised[tuple(np.array(alarms, dtype=int).reshape(-1, 2).T)] = True
    false = raised & ~np.roll(raised, 12, axis=1)
    delays = []
    for row, start, end in stream.surges:
        during = np.flatnonzero(raised[row, start : end + GRACE])
        delays.append(5.0 * (during[0] + 1) if len(during) else np.nan)
        false[row, start : end + GRACE] = False
    return delays, int(false[:, UNSCORED_DAYS * DAY :].sum())


def compare(seeds: list[int], setting: float) -> None:
    print("| World | Caught | Minutes | False | Peer: caught | Minutes | False |")
    print("|---" * 7 + "|")
    for name, world in WORLDS.items():
        streams = [simulate(world, seed) for seed in seeds]
        weeks = sum(len(stream.posts) for stream in streams) * (DAYS - UNSCORED_DAYS) / 7
        cells = [name]
        for detect in (lambda stream: ours(stream, setting), peer):
            by_stream, false = zip(*(score(s, detect(s)) for s in streams), strict=True)
            delays = np.concatenate(by_stream)
            caught, minutes = np.isfinite(delays).mean(), np.nanmedian(delays)
            cells += [f"{caught:.1%}", f"{minutes:.0f}", f"{sum(false) / weeks:.3f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


def replay(path: Path, setting: float) -> None:
    """Both detectors on real posts' `created_at,hate,target`, overall and by target."""
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    times = np.array([int(parse_time(row["created_at"]).timestamp()) for row in rows])
    first = times.min() // 86_400 * 86_400
    buckets = (times - first) // 300
    length = (buckets.max() // DAY + 1) * DAY
    names = ["overall", *TARGETS]
    hits = [[r["hate"] == "1" and name in ("overall", r["target"]) for r in rows] for name in names]
    flagged = np.array([np.bincount(buckets[hit], minlength=length) for hit in hits])
    stream = Stream(np.tile(np.bincount(buckets, minlength=length), (len(names), 1)), flagged, [])
    print(f"{len(rows):,} posts over {length // DAY} days, in {len(names)} series")
    for who, alarms in (("ours", ours(stream, setting)), ("peer", peer(stream))):
        print(f"{who}: {len(alarms)} alarms")
        for row, bucket in sorted(alarms, key=lambda alarm: alarm[1]):
            hour = np.s_[row, max(bucket - 11, 0) : bucket + 1]
            when = np.datetime64(int(first + bucket * 300), "s")
            counts = f"{stream.flagged[hour].sum()} of {stream.posts[hour].sum()}"
            print(f"  {when}Z {names[row]}: {counts} in the last hour")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=list(range(201, 206)))
    parser.add_argument("--false-alarms-per-week", type=float, dest="setting")
    parser.add_argument("--timeline", type=Path, help="a CSV of created_at,hate,target")
    options = parser.parse_args()
    setting = options.setting or load_campaign().alerts.false_alarms_per_week
    if options.timeline:
        replay(options.timeline, setting)
    else:
        compare(options.seeds, setting)
