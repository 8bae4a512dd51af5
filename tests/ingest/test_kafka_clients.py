import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from chunav_ingest import kafka_clients
from chunav_ingest.broker_settings import BrokerSettings


def test_a_last_try_that_runs_out_of_time_does_not_hide_why_the_others_failed(monkeypatch):
    monkeypatch.setattr(kafka_clients, "PATIENCE_MS", 2_000)

    def hang_up_once(server):
        with server.accept()[0] as connection:
            connection.recv(4096)

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        server.settimeout(30)
        pool.submit(hang_up_once, server)
        settings = BrokerSettings(servers=f"127.0.0.1:{server.getsockname()[1]}")
        with pytest.raises(kafka_clients.BrokerUnavailable, match="disconnected"):
            kafka_clients.backlog(settings)
