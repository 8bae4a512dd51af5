import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from chunav_core.campaign import load_campaign
from chunav_ingest.sources.terms import Relevance
from chunav_ingest.sources.x.rules import queries
from tests.support.posts import NOON

CAMPAIGN = load_campaign()


def with_keywords(*keywords):
    wanted = replace(CAMPAIGN.filter, keywords=keywords, hashtags=(), state_hashtags=False)
    return replace(CAMPAIGN, filter=wanted)


@pytest.mark.parametrize(
    ("text", "languages", "kept"),
    [
        ("Long queues this morning #BiharElections2025", [], True),
        ("The BJP has named nobody yet", ["en"], True),
        ("Voting has begun in Lucknow", ["en-IN"], True),
        ("India votes tomorrow", ["en"], True),
        ("आज वोट डालने जाना है", ["en"], True),
        ("bhai kal vote dalne zaroor jana hai", [], True),
        ("Congress votes on the budget tonight #Elections", ["en"], False),
        ("Indiana polls close at six", ["en"], False),
        ("Ci sono molti modi per dirlo", ["it"], False),
        ("Lovely weather in Chennai", ["en"], False),
    ],
)
def test_other_countries_elections_are_left_out(text, languages, kept):
    assert Relevance(CAMPAIGN).keeps(text, languages) is kept


def test_a_campaigns_own_keyword_needs_no_sign_of_india():
    assert Relevance(with_keywords("ward nine")).keeps("Trouble in ward nine")


def test_x_is_not_asked_for_the_worlds_votes():
    rules = queries(CAMPAIGN, NOON)
    assert all("lang:hi" in rule for rule in rules if '"vote"' in rule or "#Elections " in rule)
    for term in ('"votes"', '"bjp"', "#BiharElections2024", "#UPElection2024", "#TNPolls"):
        assert any(term in rule for rule in rules)


@given(st.lists(st.text('abचु" (-:', min_size=1, max_size=40).map("z{}".format), max_size=90))
def test_every_keyword_is_in_a_query_that_fits_and_none_is_an_operator(keywords):
    rules = queries(with_keywords(*keywords), NOON)
    assert all(len(rule) <= 512 for rule in rules)
    terms = {term for rule in rules for term in rule[1:-1].split(" OR ")}
    plain = str.maketrans('"(-:', "    ")
    assert terms == {'"' + " ".join(k.translate(plain).split()) + '"' for k in keywords}
