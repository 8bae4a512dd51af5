"""The deployment, as Docker Compose reads it."""

import json
import shutil
import subprocess

from tests.support.processes import ROOT, environment, program


def compose_config(*files, password="made-up"):
    has_plugin = shutil.which("docker") and not _run(["docker", "compose", "version"]).returncode
    command = ["docker", "compose"] if has_plugin else [program("docker-compose")]
    named = [part for file in ("docker-compose.yml", *files) for part in ("--file", file)]
    return _run([*command, *named, "config", "--format", "json"], POSTGRES_PASSWORD=password)


def services(*files):
    done = compose_config(*files)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


def _run(command, **env):
    return subprocess.run(command, cwd=ROOT, env=environment(env), capture_output=True, text=True)
