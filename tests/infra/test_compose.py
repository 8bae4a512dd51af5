import re

import pytest

from chunav_dashboard.gate.exposure import expose
from tests.support.compose import compose_config, services
from tests.support.processes import ROOT


@pytest.mark.parametrize("files", [[], ["infra/compose.gpu.yml"]])
def test_the_deployment_is_valid_and_private(files):
    found = services(*files)
    lasting = {"kafka", "postgres", "ingestor", "worker", "dashboard", "api"}
    assert set(found) == lasting | {"migrate"}
    assert {port["host_ip"] for s in found.values() for port in s.get("ports", [])} == {"127.0.0.1"}
    for service in found.values():
        if build := service.get("build"):
            assert re.search(r"^USER [1-9]", (ROOT / build["dockerfile"]).read_text(), re.M)
        else:
            assert service["user"] not in ("root", "0") and service["volumes"]
    for name in lasting:
        assert found[name]["healthcheck"]["test"] and found[name]["restart"] == "unless-stopped"
    assert not {"ports", "container_name"} & set(found["worker"])  # so that it scales
    assert ("gpu" in str(found["worker"].get("deploy"))) == bool(files)


@pytest.mark.parametrize("name", ["dashboard", "api"])
def test_the_servers_ask_who_is_there(name):
    command = services()[name]["command"]
    assert expose(command[command.index("--host") + 1]).accounts


@pytest.mark.parametrize("name", ["worker", "ingestor"])
def test_the_health_check_asks_the_port_that_is_served(name):
    service = services()[name]
    port = service["environment"]["CHUNAV_METRICS_PORT"]
    assert service["healthcheck"]["test"][-1].endswith(f":{port}/health") and "ports" not in service


def test_there_is_no_default_password():
    done = compose_config(password="")
    assert done.returncode and "POSTGRES_PASSWORD" in done.stderr


def test_the_tests_run_the_deployed_kafka():
    version = services()["kafka"]["image"].removeprefix("apache/kafka:")
    assert f"<version>{version}</version>" in (ROOT / "tests/support/pom.xml").read_text()
