"""The detector, fed from the database."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from chunav_store.alerts.series import model_counts, series_counts
from chunav_store.database import Database
from chunav_store.questions.snapshot import snapshot
from chunav_stream.alerts.detector import HOUR, Counts, Detector, Hour

DAY = 24 * HOUR
_NOTABLE_SHARE = 0.2  # of a bucket's posts; a few late ones are not a change of model
_ROLLOUT = 3 * HOUR  # after a new model, for the other workers to follow or for it to be undone


class Replay:
    def __init__(self, false_alarms_per_week: float) -> None:
        self.detector = Detector(false_alarms_per_week)
        self._recent_models: deque[set[str]] = deque(maxlen=12)
        self._rollout_ends = 0

    def read(self, database: Database, since: int, until: int) -> Iterator[Hour]:
        """Go on from `since`, the start of an hour, a day at a time."""
        for start in range(since, until, DAY):
            end = min(start + DAY, until)
            with snapshot(database) as moment:  # posts may be being reclassified
                counts = series_counts(moment, start, end)
                new_models = self._new_models(moment, start, end) if counts else set()
            if counts:
                series, buckets = zip(*counts, strict=True)
                names, rows = np.unique(series, return_inverse=True)
                judged, flagged = np.array(list(counts.values())).T
                columns = Counts(names.tolist(), rows, np.array(buckets), judged, flagged)
                yield from self.detector.run(columns, new_models)

    def _new_models(self, database: Database, since: int, until: int) -> set[int]:
        hours = set()
        for bucket, counts in model_counts(database, since, until).items():
            least = _NOTABLE_SHARE * sum(counts.values())
            models = {model for model, count in counts.items() if count >= least}
            if self._recent_models and models.difference(*self._recent_models):
                self._rollout_ends = bucket + _ROLLOUT
            if bucket < self._rollout_ends and models != self._recent_models[-1]:
                hours.add(bucket // HOUR * HOUR)
            self._recent_models.append(models)
        return hours
