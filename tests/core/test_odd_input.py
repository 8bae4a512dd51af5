"""A damaged search or campaign file is usable, or is refused with its cause."""

from contextlib import suppress

import pytest
from hypothesis import given, settings

from chunav_core.actors import ActorMatcher
from chunav_core.campaign import load_campaign
from chunav_core.errors import ChunavError
from chunav_core.filter import PostFilter
from chunav_core.search import parse_search
from chunav_core.watch import Watch
from tests.support.fuzz import RANDOM, damaged

CAMPAIGN = """name = "Bihar"
timezone = "Asia/Kolkata"
batch.size = 50
election.polling_days = {Bihar = [2025-11-06]}
filter.keywords = ["vote*", "चुनाव"]
alerts.watch_phrases = ["teach them"]
actors.parties.jsp = {name = "Jan Suraaj", aliases = ["j"], exact = ["JSP"]}
"""


def use(path):
    campaign = load_campaign(path)
    ActorMatcher(campaign.actors), PostFilter(campaign.filter), Watch(campaign.alerts)


@settings(max_examples=300)
@given(RANDOM)
def test_a_damaged_search_has_only_plain_words_or_is_refused(random):
    with suppress(ChunavError):
        wanted, unwanted = parse_search(damaged('vote OR வாக்கு -"fake news" 😀', random))
        for term in [*unwanted, *(term for terms in wanted for term in terms)]:
            assert term.words
            assert set("%_'\\\x00").isdisjoint(term.needle)  # each means something to SQL


@given(RANDOM)
def test_a_damaged_campaign_is_usable_or_named(tmp_path, random):
    (tmp_path / "c.toml").write_text(damaged(CAMPAIGN, random), encoding="utf-8")
    try:
        use(tmp_path / "c.toml")
    except ChunavError as error:
        assert "c.toml" in str(error)


@pytest.mark.parametrize(
    "text", [f"batch.size = {'9' * 5_000}", 'actors.namesakes = ["&amp;"]'], ids=["number", "alias"]
)
def test_a_value_that_cannot_be_used_is_refused(tmp_path, text):
    (tmp_path / "c.toml").write_text(text)
    with pytest.raises(ChunavError, match=r"c\.toml"):
        use(tmp_path / "c.toml")
