"""The work on one batch. It knows nothing of Kafka or files."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat

from chunav_classifier import Classifier
from chunav_core.actors import ActorMatcher
from chunav_core.campaign import Campaign
from chunav_core.filter import DropReason, PostFilter
from chunav_core.places import locate
from chunav_core.post import Deletion, Event, Post
from chunav_core.watch import Watch
from chunav_store.database import Database
from chunav_store.writing.posts import JudgedPost, unseen
from chunav_stream.storing import JudgedBatch, Storer
from chunav_stream.tally import Tally


class Pipeline:
    def __init__(
        self,
        database: Database,
        campaign: Campaign,
        classifier: Classifier,
        *,
        keep_all: bool = False,
    ) -> None:
        self.database = database
        self.campaign = campaign
        self.storer = Storer(database, campaign.topics)
        self.topics = self.storer.topics
        self._classifier = classifier
        self._actors = ActorMatcher(campaign.actors)
        self._watch = Watch(campaign.alerts)
        self._filter = None if keep_all else PostFilter(campaign.filter)

    def batches(self, events: Iterable[Event]) -> Iterator[list[Event]]:
        remaining = iter(events)
        while batch := list(islice(remaining, self.campaign.batch.size)):
            yield batch

    def texts_to_come(self, events: Sequence[Event]) -> list[str]:
        """The texts that `process` would store, of up to 10,000 of these posts."""
        posts = [e for e in events[:: -(-len(events) // 10_000)] if isinstance(e, Post)]
        new = (post.text for post in unseen(self.database, posts))
        return [text for text in new if not self._reason_to_drop(text)]

    def process(self, batch: Sequence[Event]) -> Tally:
        """Filter, locate, classify, assign topics and store. Blocks.

        Returning proves that the batch is committed. On DatabaseUnavailable, call it again.
        """
        return self.storer.store(self.judge(batch))

    def judge(self, batch: Sequence[Event]) -> JudgedBatch:
        """The first half of `process`, which writes nothing."""
        deletions = [event for event in batch if isinstance(event, Deletion)]
        posts = [event for event in batch if isinstance(event, Post)]
        kept: list[Post] = []
        drops: list[tuple[Post, DropReason]] = []
        for post in unseen(self.database, posts):
            if reason := self._reason_to_drop(post.text):
                drops.append((post, reason))
            else:
                kept.append(post)
        return JudgedBatch(len(posts), self._judge(kept), drops, deletions)

    def _reason_to_drop(self, text: str) -> DropReason | None:
        """A call to violence or a watch phrase is kept, whatever else the post is."""
        reason = self._filter.reason_to_drop(text) if self._filter else None
        return reason if reason and not self._watch.find(text) else None

    def _judge(self, posts: list[Post]) -> list[JudgedPost]:
        judgements = self._classifier.judge([post.text for post in posts])
        placements = [locate(post.text, post.location, post.geotag) for post in posts]
        actors = [self._actors.find(post.text) for post in posts]
        return list(map(JudgedPost, posts, judgements, placements, repeat(None), actors))
