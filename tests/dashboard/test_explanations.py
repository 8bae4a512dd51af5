from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from chunav_core.campaign import load_campaign
from chunav_core.errors import ChunavError
from chunav_dashboard import post_card
from chunav_dashboard.server import Site

VERSIONS = {
    ("light", False): "light-1",
    ("ensemble", False): "ensemble-2",
    ("ensemble", True): "ensemble-all-2",
    ("my-folder", False): "custom-3",
}


@pytest.fixture
def judge(monkeypatch):
    monkeypatch.setattr(post_card, "_model", lambda *how: SimpleNamespace(version=VERSIONS[how]))
    campaign = load_campaign()
    return lambda own, version: post_card._judge(Site(None, replace(campaign, model=own)), version)


def test_a_verdict_is_explained_by_the_model_that_gave_it(judge):
    assert [judge("my-folder", v).version for v in VERSIONS.values()] == [*VERSIONS.values()]
    assert judge("light", "ensemble-2").version == "ensemble-2"


@pytest.mark.parametrize(
    ("own", "version"), [("light", "light-0"), ("light", "custom-3"), ("my-folder", "custom-0")]
)
def test_no_other_model_stands_in(judge, own, version):
    with pytest.raises(ChunavError, match="does not have it"):
        judge(own, version)
