import pytest

from chunav_classifier import load_model
from chunav_core.campaign import load_campaign
from chunav_stream.pipeline import Pipeline
from tests.support.posts import post


@pytest.fixture
def pipeline(database, tmp_path):
    (tmp_path / "c.toml").write_text('[batch]\nsize = 2\n[alerts]\nwatch_phrases = ["old bridge"]')
    return Pipeline(database, load_campaign(tmp_path / "c.toml"), load_model("light"))


def test_batches_are_bounded_by_the_campaigns_size(pipeline):
    assert [len(batch) for batch in pipeline.batches(map(post, range(5)))] == [2, 2, 1]


def test_a_watch_phrase_is_kept_with_no_election_keyword(pipeline):
    tally = pipeline.process([post(1, "Meet at the old bridge"), post(2, "Meet at the new bridge")])
    assert (tally.stored, tally.filtered) == (1, {"off_topic": 1})
