"""Faust, set up as a plain consumer of raw records."""

import tempfile

import faust

from chunav_ingest.broker_settings import BrokerSettings


def build_app(broker: BrokerSettings) -> faust.App:
    return faust.App(
        f"{broker.topic}-workers",
        broker=[f"kafka://{address}" for address in broker.addresses],
        broker_credentials=_credentials(broker),
        # Under the JSON serializer, one bad record stalls the worker without a word.
        key_serializer="raw",
        value_serializer="raw",
        consumer_auto_offset_reset="earliest",
        broker_commit_interval=1.0,
        broker_session_timeout=15.0,  # how long a killed worker's partitions stand still
        # Past this, a worker stays alive and consumes nothing, so no outage may reach it.
        broker_max_poll_interval=14 * 86_400.0,
        broker_max_poll_records=50,
        stream_buffer_maxsize=50,  # a slow model builds lag, not memory
        stream_recovery_delay=0.0,
        table_standby_replicas=0,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
        store="memory://",
        datadir=tempfile.gettempdir(),
        tabledir=tempfile.gettempdir(),
    )


def _credentials(broker: BrokerSettings) -> faust.SASLCredentials | faust.SSLCredentials | None:
    context = broker.tls_context()
    if broker.uses_sasl:
        return faust.SASLCredentials(
            username=broker.username,
            password=broker.password,
            ssl_context=context,
            mechanism=broker.sasl_mechanism,
        )
    return faust.SSLCredentials(context) if context else None
