"""The deployment under test, the flow of posts into it, and the record of what befell it."""

import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.chaos.posts import Input
from benchmarks.deployment import Deployment
from chunav_core.post import Post
from tests.support.postgres import Postgres
from tests.support.posts import write_posts
from tests.support.receiver import Receiver

FILES_PER_FAULT = 4


class Strike(NamedTuple):
    seconds: float
    what: str
    done: int  # posts in the database at that moment
    in_flight: int  # posts handed over, and not yet there


class File(NamedTuple):
    path: Path
    posts: int


class Stage:
    """Writes the input to `files`, from which it is handed over a file at a time."""

    def __init__(
        self,
        deployment: Deployment,
        postgres: Postgres,
        channel: Receiver,
        given: Input,
        faults: int,
        seed: int,
    ) -> None:
        self.deployment, self.postgres, self.channel = deployment, postgres, channel
        self.random = Random(seed)
        self.files, self.inbox = deployment.folder / "input", deployment.folder / "inbox"
        self.strikes: list[Strike] = []
        self.poisons: list[bytes] = []  # for each, the mark by which to know its dead letter
        self.files.mkdir()
        self.inbox.mkdir()
        self.file_size = size = -(-len(given.everyday) // (FILES_PER_FAULT * (faults + 1)))
        starts = range(0, len(given.everyday), size)
        self.everyday = deque(self._write(f"{n:08}", given.everyday[n : n + size]) for n in starts)
        self.surges = deque(self._write(state, posts) for state, posts in given.surges.items())
        self._handed_over, self._began = 0, time.monotonic()

    def take(self, files: deque[File] | None = None) -> Path:
        """The next file, which the caller must get to the deployment."""
        if not (files := files or self.everyday):
            raise TimeoutError("the posts ran out before the faults did; give more of them")
        file = files.popleft()
        self._handed_over += file.posts
        return file.path

    def feed(self, files: deque[File] | None = None) -> None:
        path = self.take(files)
        (self.inbox / path.name).hardlink_to(path)

    def keep_in_reserve(self, faults: int) -> None:
        """Feed all but the files for so many faults."""
        while len(self.everyday) > FILES_PER_FAULT * faults:
            self.feed()

    def catch_up(self) -> None:
        """Leaves a backlog, but not so long a one that all the faults would hit the first posts."""
        least = self._handed_over - 2 * FILES_PER_FAULT * self.file_size
        self.deployment.wait(lambda: self.deployment.done() >= least, "the backlog to fall", 0.2)

    def flow(self) -> None:
        """Returns just as a batch has been committed, with more posts on their way."""
        deployment = self.deployment
        while True:
            last = deployment.progress()
            if deployment.done() == self._handed_over:
                self.feed()
            deployment.wait(
                lambda: deployment.progress() > last,  # noqa: B023
                "posts to flow",
            )
            if left := self._handed_over - deployment.done():
                if left < self.file_size:  # or the last batch may land before the fault does
                    self.feed()
                return

    def strike(self, what: str) -> None:
        """Call it the moment before."""
        done = self.deployment.done()
        seconds = time.monotonic() - self._began
        self.strikes.append(Strike(seconds, what, done, self._handed_over - done))

    def _write(self, name: str, posts: Sequence[Post]) -> File:
        return File(write_posts(self.files / f"{name}.csv", posts), len(posts))
