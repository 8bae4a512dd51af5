"""Real `chunav` processes on one topic and database, restarted as a supervisor would."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psycopg

from tests.support.kafka import Kafka
from tests.support.processes import Shell

T = TypeVar("T")


class Member(NamedTuple):
    name: str  # also its `application_name` in Postgres
    command: str
    process: Any


class Deployment:
    """The processes run in `folder`, and leave their logs there."""

    def __init__(
        self, folder: Path, kafka: Kafka, url: str, settings: Mapping[str, str] = {}
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.kafka, self.url = folder, kafka, url
        self.env = kafka.new_topic() | {"CHUNAV_DB": url} | keeping_bytecode() | dict(settings)
        self.topic = self.env["CHUNAV_KAFKA_TOPIC"]
        self.members: list[Member] = []  # oldest first
        self.exits: list[str] = []  # the last words of those that ended unasked
        self.shell = Shell(folder)
        self._numbers = count()
        self._connection: psycopg.Connection | None = None
        self.shell("migrate", env=self.env)

    def start(self, command: str) -> Member:
        name = f"{command}-{next(self._numbers)}"
        process = self.shell.start(command, env=self.env | {"PGAPPNAME": name})
        self.members.append(Member(name, command, process))
        return self.members[-1]

    def running(self, command: str) -> list[Member]:
        return [member for member in self.members if member.command == command]

    def start_workers(self, number: int) -> None:
        """Returns once they have shared out the partitions."""
        for _ in range(number):
            self.start("worker")
        self.wait(lambda: self.kafka.workers(self.topic) == number, "the workers to join", 0.5)

    def kill(self, member: Member) -> None:
        member.process.kill()
        member.process.wait()
        self._replace(member)

    def retire(self, member: Member) -> int:
        """SIGTERM, and no restart. Gives the exit status."""
        self.members.remove(member)
        member.process.terminate()
        return member.process.wait(60)

    def wait(self, condition: Callable[[], T], what: str, pause: float = 0.02) -> T:
        """Supervises meanwhile. Raises TimeoutError if nothing is stored for three minutes."""
        deadline, last = time.monotonic() + 180, self.progress()
        while not (result := condition()):
            for member in [m for m in self.members if m.process.poll() is not None]:
                last_words = member.process.output().strip().rpartition("\n")[2]
                self.exits.append(f"{member.name}, {member.process.returncode}: {last_words}")
                self._replace(member)
            if time.monotonic() > deadline:
                if last == (last := self.progress()):
                    raise TimeoutError(f"gave up waiting for {what}")
                deadline += 180
            time.sleep(pause)
        return result

    def sql(self, query: str, *values: object) -> list[Any]:
        """All on one connection, which is made again after a restart."""
        if self._connection:
            with suppress(psycopg.OperationalError):
                cursor = self._connection.execute(query, values or None)
                return cursor.fetchall() if cursor.description else []
        self._connection = psycopg.connect(self.url, autocommit=True)
        return self.sql(query, *values)

    def progress(self) -> int:
        """Rises with each commit of new posts, and is quicker to ask than `done`."""
        stored = "SELECT coalesce(max(seq), 0) FROM posts"
        return self.sql(f"SELECT ({stored}) + coalesce(sum(posts), 0) FROM dropped_rollups")[0][0]

    def done(self) -> int:
        """The posts that are stored or filtered out."""
        return self.sql("SELECT (SELECT count(*) FROM posts) + count(*) FROM dropped")[0][0]

    def close(self) -> None:
        self.shell.kill_all()
        if self._connection:
            self._connection.close()

    def _replace(self, member: Member) -> None:
        self.members.remove(member)
        self.start(member.command)


def keeping_bytecode() -> dict[str, str]:
    """As after `pip install`, whatever the environment says."""
    folder = Path(__file__).parents[1] / ".cache" / "bytecode"
    return {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}
