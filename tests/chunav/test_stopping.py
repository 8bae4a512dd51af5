"""SIGTERM ends every long-running command in time, whatever its services do."""

import time
from contextlib import closing, contextmanager

import pytest
import sqlalchemy as sa

from chunav_store.database import Database
from chunav_store.schema.posts import posts
from tests.support.monitor import health, metric
from tests.support.platforms import write_campaign
from tests.support.posts import post, write_posts
from tests.support.processes import dashboard_answers, free_port, patched, wait_until

QUICK_PROBES = (
    "from chunav_stream.monitoring import health as h; h.PROBE_SECONDS, h.SILENT_SECONDS = 0.5, 4"
)


@pytest.mark.parametrize("outage", ["hanging", "down"])
def test_sigterm_during_an_outage_loses_nothing(chunav, kafka, postgres, tmp_path, outage):
    @contextmanager
    def services_out():
        if outage == "hanging":
            with postgres.hanging(), kafka.hanging():
                yield
            return
        postgres.crash()
        kafka.close()
        try:
            yield
        finally:
            postgres.start()
            kafka.start()

    def start(name, *options):
        return chunav.start(name, *options, env=env, command=patched(QUICK_PROBES))

    def stored():
        with closing(Database(env["CHUNAV_DB"])) as database:
            return len(database.rows(sa.select(posts.c.key)))

    env = kafka.new_topic() | {"CHUNAV_DB": postgres.new_database(), "CHUNAV_KAFKA_PARTITIONS": "1"}
    write_campaign(tmp_path, folder={"settle_seconds": 0.1})
    (tmp_path / "inbox").mkdir()
    write_posts(tmp_path / "inbox/first.csv", [post(0)])
    ports, dashboard = [free_port() for _ in range(3)], free_port()
    commands = (["worker"], ["ingest"], ["watch", "--port", dashboard])
    running = [start(*c, "--metrics-port", port) for c, port in zip(commands, ports, strict=True)]
    wait_until(lambda: dashboard_answers(dashboard) and kafka.workers(env["CHUNAV_KAFKA_TOPIC"]))
    wait_until(lambda: stored() == 1 and all(health(port) == (200, "ok") for port in ports))

    with services_out():
        write_posts(tmp_path / "inbox/second.csv", map(post, range(1, 50)))
        wait_until(
            lambda: not any(metric(p, 'chunav_service_up{service="database"}') for p in ports)
        )
        wait_until(lambda: not metric(ports[0], 'chunav_service_up{service="kafka"}'))
        assert [health(port) for port in ports] == [(200, "waiting")] * 3
        for process in running:
            process.terminate()
        deadline = time.monotonic() + 10
        for process in running:
            assert process.wait(deadline - time.monotonic()) == 0
            assert "rejected 0" in process.output()

    start("watch", "--port", free_port())
    wait_until(lambda: stored() == 50)
