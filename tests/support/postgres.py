"""A real Postgres on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

from tests.support.processes import free_port, frozen, program


class Postgres:
    def __init__(self, durable=False):
        self._fsync = "on" if durable else "off"
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self._bin = (debian[-1] if debian else Path(program("initdb")).resolve()).parent
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self._folder = tempfile.mkdtemp(prefix="chunav-postgres-")
        self._numbers = count()
        self.port = free_port()
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-U", "chunav", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()

    def new_database(self, copy_of="template1"):
        name = f"test_{next(self._numbers)}"
        server = f"postgresql://chunav@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}")
        return f"{server}/{name}"

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder} -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "-w", "-l", f"{self._folder}/server.log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "-m", "immediate")

    @contextmanager
    def hanging(self):
        """Connections stay open, and nothing answers."""
        server = int(Path(self._folder, "postmaster.pid").read_text().split()[0])
        with frozen([server]):
            children = Path(f"/proc/{server}/task/{server}/children").read_text().split()
            with frozen(list(map(int, children))):
                yield

    def close(self):
        self.crash()
        shutil.rmtree(self._folder)

    def _run(self, name, *arguments):
        command = [self._bin / name, "-D", self._folder, *arguments]
        subprocess.run(command, user=self._user, cwd="/", check=True, stdout=subprocess.DEVNULL)
