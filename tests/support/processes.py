"""Running `chunav` and other programs as a user would."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

import pytest

ROOT = Path(__file__).parents[2]
CHUNAV = [sys.executable, "-m", "chunav"]
_GIVEN_PORTS = set()


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def free_port():
    """Never the same one twice, as its taker may not have bound it yet."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        if port not in _GIVEN_PORTS:
            _GIVEN_PORTS.add(port)
            return port


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def dashboard_answers(port):
    try:
        return urlopen(f"http://127.0.0.1:{port}/_stcore/health").status == 200
    except OSError:  # the port is tried for a moment, long before the server listens
        return False


@contextmanager
def frozen(pids):
    def send(number):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    send(signal.SIGSTOP)
    try:
        yield
    finally:
        send(signal.SIGCONT)


def patched(code):
    """The command for a `chunav` that runs this code first."""
    return [sys.executable, "-c", f"{code}\nfrom chunav.cli import main\nmain()"]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.1)
    return result


def environment(extra=None):
    return {k: v for k, v in os.environ.items() if not k.startswith("CHUNAV_")} | (extra or {})


class Shell:
    """Runs commands in one folder, and ends whatever it started."""

    def __init__(self, folder):
        self.folder = folder
        self._started = []

    def __call__(self, *arguments, env=None, check=True, stdin=None):
        done = subprocess.run(
            [*CHUNAV, *map(str, arguments)],
            cwd=self.folder,
            env=environment(env),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def fails(self, *arguments, env=None):
        """The one line that a failing command prints."""
        done = self(*arguments, env=env, check=False)
        assert done.returncode == 1, done.stderr
        assert done.stdout == ""
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr

    def start(self, *arguments, env=None, command=CHUNAV):
        log = self.folder / f"process-{len(self._started)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*command, *map(str, arguments)],
                cwd=self.folder,
                env=environment(env),
                stdout=output,
                stderr=output,
            )
        process.output = log.read_text
        self._started.append(process)
        return process

    def kill_all(self):
        for process in self._started:
            process.kill()
            process.wait()

    def close(self):
        self.kill_all()
        for process in self._started:
            print(process.args, process.output(), sep="\n")
