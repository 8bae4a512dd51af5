"""What `chunav topics` prints."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import TYPE_CHECKING

from chunav.output import Format, print_rows
from chunav.terminal import say
from chunav_core.campaign import Campaign, find_zone
from chunav_core.errors import ChunavError
from chunav_core.keywords import Keyword
from chunav_core.rising import Rising
from chunav_store.database import Database
from chunav_store.questions import wording
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import trends
from chunav_store.topics import all_topics, name_topics, topic_labels

if TYPE_CHECKING:
    from chunav.reading import Reading


@contextmanager
def scratch_database(reading: "Reading", campaign: Campaign) -> Iterator[Database]:
    """The files as `chunav run --no-filter` would store them, removed afterwards."""
    from chunav_classifier import load_model
    from chunav_stream.local import run_to_end
    from chunav_stream.pipeline import Pipeline

    with TemporaryDirectory() as folder, closing(Database(f"sqlite:///{folder}/db")) as database:
        pipeline = Pipeline(database, campaign, load_model(campaign.model), keep_all=True)
        stored = sum(tally.stored for tally in run_to_end(pipeline, reading.posts()))
        reading.finish()
        say(f"{stored} posts, {reading.rejected} rejected")
        yield database


def show_topics(
    database: Database, selection: Selection, words: int, examples: int, ended: bool, format: Format
) -> None:
    counted = {t.keys["topic"]: t for t in trends(database, ["topic"], selection, find_zone("UTC"))}
    every = all_topics(database)
    shown = [topic for topic in every if ended or topic.current]
    posts = {t.id: wording.topic_examples(database, t, selection, examples) for t in shown}
    rows = [
        {
            "topic": topic.id,
            "name": topic.name,
            "current": topic.current,
            **{n: getattr(counted.get(topic.id), n, 0) for n in ("posts", "judged", "flagged")},
            "words": topic.words[:words] if format == "jsonl" else " ".join(topic.words[:words]),
            "examples": posts[topic.id],
        }
        for topic in shown
    ]
    columns = ["topic", "name", *["current"] * ended, "posts", "judged", "flagged", "words"]
    print_rows(columns if format == "table" else [*columns, "examples"], rows, format)
    if format == "table" and any(posts.values()):
        print()
        lines = ({"topic": id, "example": shorten(t, 280)} for id in posts for t in posts[id])
        print_rows(["topic", "example"], lines, format)
    if not every:
        say("No topics yet: they need 20 different posts, and an update.")
    elif hidden := len(every) - len(shown):
        say(f"Topics that have ended: {hidden}. --all lists them too.")


def give_names(database: Database, typed: Sequence[str]) -> None:
    names = {}
    for pair in typed:
        number, equals, name = pair.partition("=")
        if not (equals and number.strip().isdecimal() and len(number) < 10):
            raise ChunavError(
                f"{pair!r} is not a topic's number and a name, such as '3=Farm loans'"
            )
        names[int(number)] = name
    name_topics(database, names)
    labels = topic_labels(database)
    for id in names:
        say(f"Topic {id} is now shown as: {labels[id]}")


def show_sweep(database: Database, selection: Selection, most: int, format: Format) -> None:
    from chunav_stream.topics.keeper import SAMPLE
    from chunav_stream.topics.sweep import Trial, best, sweep

    texts = [row.text for row in wording.sample(database, selection, SAMPLE, "text")]
    trials = sweep(texts, [*range(4, most, 2), most])
    print_rows(Trial._fields, (trial._asdict() for trial in trials), format)
    say(f"Best: count = {max(2, best(trials).topics)}, under [topics] in the campaign file.")


def labelled_posts(paths: Sequence[Path]) -> Iterator[tuple[str, bool | None, str | None]]:
    from chunav.labelled import read_examples
    from chunav_classifier.heads import HATE, TARGET

    found = read_examples(paths)
    for text, hate, target in zip(
        found.texts, found.classes(HATE), found.classes(TARGET), strict=True
    ):
        yield text, None if hate < 0 else bool(hate), None if target < 0 else TARGET.classes[target]


def show_keywords(found: Sequence[Keyword], format: Format) -> None:
    rows = (keyword._asdict() | {"class": keyword.group} for keyword in found)
    print_rows(["class", "posts", "word", "tf_idf"], rows, format)


def show_rising(
    database: Database, selection: Selection, period: timedelta, most: int, format: Format
) -> None:
    found = wording.rising_now(database, selection, period)
    rows = [
        rising._asdict() | {"kind": kind}
        for kind in ("term", "hashtag")
        for rising in [rising for rising in found if rising.kind == kind][:most]
    ]
    print_rows(["kind", *Rising._fields], rows, format)
    if not rows:
        say("Nothing is clearly rising, or too few posts came before. A larger --hours may help.")
