from datetime import timedelta

from chunav_dashboard.charts import rate_over_time
from chunav_store.trends import Trend
from tests.support.posts import NOON


def test_an_hour_with_no_posts_is_a_gap():
    hours = [Trend({"hour": NOON + timedelta(hours=h)}, 9, 8, 2, 0.25, 0.1, 0.6) for h in (0, 1, 3)]
    _, line = rate_over_time(hours, "hour").data
    assert line.y == (0.25, 0.25, None, 0.25, None)
