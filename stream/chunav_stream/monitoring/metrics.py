"""What Prometheus is told. A label is always one of our own words, never a user's."""

from collections.abc import Iterator, Sequence

from prometheus_client import Counter, Gauge, Histogram, Metric, disable_created_metrics
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from chunav_ingest.sources.source import Source
from chunav_stream.tally import Tally

disable_created_metrics()
_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)

POSTS = Counter("chunav_posts", "Posts and deletions handled, by outcome.", ["outcome"])
BATCH_SECONDS = Histogram("chunav_batch_seconds", "Time to commit a batch.", buckets=_SECONDS)
DEAD_LETTERS = Counter("chunav_dead_letters", "Records and posts set aside.", ["kind"])
UNREADABLE, CRASHED = DEAD_LETTERS.labels("unreadable"), DEAD_LETTERS.labels("crashed")
LAG_SECONDS = Gauge("chunav_lag_seconds", "How far behind this worker is.", ["topic"])
LAG_RECORDS = Gauge("chunav_lag_records", "Records that no worker has committed.", ["topic"])
SERVICE_UP = Gauge("chunav_service_up", "1 if the service answers.", ["service"])
HEALTH = Gauge("chunav_health", "1 for the status that /health gives.", ["status"])


def count(tally: Tally) -> None:
    for outcome, number in (vars(tally) | {"filtered": tally.filtered.total()}).items():
        POSTS.labels(outcome).inc(number)


class SourceMetrics(Collector):
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources

    def collect(self) -> Iterator[Metric]:
        def gauge(name: str, meaning: str) -> GaugeMetricFamily:
            return GaugeMetricFamily(f"chunav_source_{name}", meaning, labels=["source"])

        def counter(name: str, meaning: str) -> CounterMetricFamily:
            return CounterMetricFamily(f"chunav_source_{name}", meaning, labels=["source"])

        up = gauge("up", "1 if the source has been reached and has no error.")
        contact = gauge("last_contact_timestamp_seconds", "When it last answered, or 0.")
        post = gauge("last_post_timestamp_seconds", "When it last gave a post, or 0.")
        delivered = counter("delivered", "Posts and deletions made durable.")
        rejected = counter("rejected", "Rows and items that could not be read.")
        for source in self._sources:
            name, health = [source.name], source.health()
            up.add_metric(name, bool(health.last_contact and not health.error))
            for family, time in ((contact, health.last_contact), (post, health.last_post)):
                family.add_metric(name, time.timestamp() if time else 0)
            delivered.add_metric(name, source.delivered)
            rejected.add_metric(name, source.rejected)
        yield from (up, contact, post, delivered, rejected)
