"""The dead-letter topic: what workers could not store, kept until it is replayed or discarded.

A letter is a record like any other. Its key names its origin and its content, so a worker that
repeats a batch adds nothing, and closing a letter cannot close one that has come back since.
"""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from kafka.errors import KafkaTimeoutError

from chunav_core.errors import ChunavError
from chunav_core.identities import labelled
from chunav_ingest.broker_settings import BrokerSettings
from chunav_ingest.kafka_clients import PATIENCE_MS, reading
from chunav_ingest.producer import Producer, Record
from chunav_ingest.records import content_id, unpack

REPLAYED = "replayed"  # a header on records that have been dead letters
LARGEST_LETTER = 1_000_000  # bytes; with its headers, under a broker's default limit
_NO_LETTER = b"none"  # a key
_PREVIEW = 60  # characters
_TEXT = re.compile(rb'"text"\s*:\s*("(?:[^"\\]|\\.)*+")')


class Letter(NamedTuple):
    """All waiting copies of one content, described by the latest."""

    id: str
    time: datetime
    origin: str
    size: int  # bytes
    cause: str
    preview: str | None
    keys: list[bytes]


def send_letter(producer: Producer, record: bytes, cause: str, origin: str) -> None:
    """Returns once the broker holds it."""
    if len(record) > LARGEST_LETTER:
        record, cause = record[:LARGEST_LETTER], f"cut from {len(record):,} bytes; {cause}"
    headers = {"cause": cause[:2_000], "origin": origin}
    letter = Record(record, f"{origin} {content_id(record)}".encode(), headers)
    producer.send(producer.settings.dead_letter_topic, [letter])


def waiting_letters(settings: BrokerSettings, ids: Collection[str] = ()) -> list[Letter]:
    """Oldest first. All of them, or those named, each of which must be waiting."""
    by_key: dict[bytes, Letter] = {}
    for record in _scan(settings):
        by_key.pop(record.key, None)
        if record.value is not None:
            by_key[record.key] = _describe(record)
    letters: dict[str, Letter] = {}
    for key, letter in by_key.items():
        keys = letters.pop(letter.id).keys if letter.id in letters else []
        keys.append(key)
        letters[letter.id] = letter._replace(keys=keys)
    if unknown := set(ids) - letters.keys():
        raise ChunavError(f"no dead letter {min(unknown)!r}; see `chunav dead-letters list`")
    return [letter for letter in letters.values() if not ids or letter.id in ids]


def contents(settings: BrokerSettings, letters: Sequence[Letter]) -> Iterator[tuple[Letter, bytes]]:
    """One at a time, so that memory does not grow with their size."""
    wanted = {letter.keys[-1]: letter for letter in letters}
    for record in _scan(settings):
        if record.value is not None and (letter := wanted.pop(record.key, None)):
            yield letter, record.value


def waiting_records(settings: BrokerSettings) -> Iterator[bytes]:
    return (record for _, record in contents(settings, waiting_letters(settings)))


def replay(producer: Producer, letters: Sequence[Letter]) -> set[str]:
    """Send back the letters that have something readable, and give their ids. The rest stay.

    Safe to kill or repeat: a letter is closed only once the posts' topic has it.
    """
    sent: list[Letter] = []

    def readable() -> Iterator[Record]:
        for letter, record in contents(producer.settings, letters):
            if unpack(record).events:
                sent.append(letter)
                yield Record(record, headers={REPLAYED: letter.id})

    producer.send(producer.settings.topic, readable())
    discard(producer, sent)
    return {letter.id for letter in sent}


def mend(producer: Producer, letter: Letter, record: bytes) -> None:
    """Send this record in the letter's place. Refuses one that is not wholly readable."""
    if len(record) > LARGEST_LETTER:
        raise ChunavError(f"the mended record is larger than {LARGEST_LETTER:,} bytes")
    events, causes, _ = unpack(record)
    if causes or not events:
        cause = causes[0] if causes else "it has no posts"
        raise ChunavError(f"the mended record cannot be read, so nothing was sent: {cause}")
    producer.send(producer.settings.topic, [Record(record, headers={REPLAYED: letter.id})])
    discard(producer, [letter])


def discard(producer: Producer, letters: Sequence[Letter]) -> None:
    closings = (Record(None, key) for letter in letters for key in letter.keys)
    producer.send(producer.settings.dead_letter_topic, closings)


def prompt_erasure(producer: Producer) -> None:
    """Send an empty record if Kafka still holds the content of a closed letter.

    Kafka never compacts a topic's newest file, and starts another only when a record comes.
    """
    held, closed = set(), set()
    for record in _scan(producer.settings):
        if record.value is not None:
            held.add(record.key)
            closed.discard(record.key)
        elif record.key in held:
            closed.add(record.key)
    if closed:
        producer.send(producer.settings.dead_letter_topic, [Record(None, _NO_LETTER)])


def preview(record: bytes) -> str | None:
    """The start of the first text, with no handle or link. Any other part may name a person."""
    with suppress(ValueError):
        if found := _TEXT.search(record):
            text = json.loads(found[1].decode(errors="replace"), strict=False)
            return " ".join(labelled(text.encode(errors="replace").decode()).split())[:_PREVIEW]
    return None


def _describe(record: Any) -> Letter:
    headers = {name: (value or b"").decode(errors="replace") for name, value in record.headers}
    time = datetime.fromtimestamp(record.timestamp / 1000, UTC)
    origin, cause = headers.get("origin", ""), headers.get("cause", "")
    content = record.value
    return Letter(content_id(content), time, origin, len(content), cause, preview(content), [])


def _scan(settings: BrokerSettings) -> Iterator[Any]:
    with reading(settings, settings.dead_letter_topic) as (consumer, ends):
        consumer.assign(list(ends))
        consumer.seek_to_beginning()

        def has_more() -> bool:
            return any((consumer.position(p, PATIENCE_MS) or 0) < end for p, end in ends.items())

        while has_more():
            if not (polled := consumer.poll(PATIENCE_MS)) and has_more():
                raise KafkaTimeoutError("it stopped answering")
            for records in polled.values():
                yield from records
