"""The workers' place in Kafka, which a database from a backup falls behind."""

from contextlib import closing
from datetime import datetime

from kafka import KafkaAdminClient, OffsetAndMetadata, TopicPartition
from kafka.errors import NoError

from chunav_core.errors import ChunavError
from chunav_core.post import Post
from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.kafka_clients import PATIENCE_MS, client_options, explained, reading
from chunav_ingest.records import unpack


def committed(settings: BrokerSettings) -> dict[TopicPartition, int] | None:
    """Where the workers will go on from. None if there is no topic yet. Creates nothing."""
    with (
        explained(settings, "connect to"),
        closing(KafkaAdminClient(**client_options(settings))) as admin,
    ):
        if settings.topic not in admin.list_topics():
            return None
        # Asking for a group's offsets makes Kafka create its topic of offsets.
        if settings.group not in (group["group_id"] for group in admin.list_groups()):
            return {}
        found = admin.list_group_offsets(settings.group)[settings.group]
    return {part: at.offset for part, at in found.items() if part.topic == settings.topic}


def last_committed_posts(settings: BrokerSettings, places: dict[TopicPartition, int]) -> list[Post]:
    """Those of the record before each place, where Kafka still has it."""
    found: list[Post] = []
    with reading(settings, settings.topic) as (consumer, ends):
        starts = consumer.beginning_offsets(list(ends), PATIENCE_MS)
        due = {part: at - 1 for part, at in places.items() if starts[part] < at <= ends[part]}
        consumer.assign(list(due))
        for part, offset in due.items():
            consumer.seek(part, offset)
        while due and (polled := consumer.poll(PATIENCE_MS, max_records=1)):
            [(part, [record])] = polled.items()
            consumer.pause(part)
            del due[part]
            found += (event for event in unpack(record.value).events if isinstance(event, Post))
    return found


def rewind(settings: BrokerSettings, since: datetime | None) -> int:
    """Go back to the records sent since then, or to the oldest, and say how many that is.

    Never moves forward. Raises ChunavError while a worker runs.
    """
    with reading(settings, settings.topic) as (consumer, ends):
        time = max(int(since.timestamp() * 1000), 0) if since else 0
        firsts = consumer.offsets_for_times(dict.fromkeys(ends, time), PATIENCE_MS)
    places = committed(settings) or {}
    earlier = {
        part: first.offset
        for part, first in firsts.items()
        if first and first.offset < places.get(part, 0)
    }
    with (
        explained(settings, "write to"),
        closing(KafkaAdminClient(**client_options(settings))) as admin,
    ):
        # A running worker could commit at any moment, so it matters even with nothing to move.
        if places and admin.describe_groups([settings.group])[settings.group]["members"]:
            raise ChunavError(
                "stop every worker first; Kafka notices a killed one after 10 seconds"
            )
        moves = {part: OffsetAndMetadata(offset, "", -1) for part, offset in earlier.items()}
        for outcome in admin.alter_group_offsets(settings.group, moves).values():
            if outcome is not NoError:
                raise outcome
    return sum(places[part] - offset for part, offset in earlier.items())
