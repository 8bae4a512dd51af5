import os
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from tests.support.processes import Shell, program

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def _forbid_skip(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"tests may not skip in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))


@pytest.fixture
def chunav(tmp_path):
    with closing(Shell(tmp_path)) as shell:
        yield shell


@pytest.fixture(scope="session")
def postgres():
    from tests.support.postgres import Postgres

    with closing(Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    from tests.support.kafka import Kafka

    with closing(Kafka(tmp_path_factory.mktemp("kafka"))) as broker:
        yield broker


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/test.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def database(database_url):
    from chunav_store.database import Database

    with closing(Database(database_url)) as opened:
        yield opened


@pytest.fixture
def page():
    """A tab in Chromium."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    path = program("chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path) as browser,
    ):
        yield browser.new_page(viewport={"width": 1280, "height": 1600})
