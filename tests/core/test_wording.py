import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from chunav_core.keywords import keywords
from chunav_core.rising import Rising, rise, rising_terms
from chunav_core.terms import SUBJECTS, hashtags, terms


def test_terms_keep_vowel_signs_and_lose_stop_words_in_four_languages():
    text = "किसानों के लिए ஒரு தேர்தல் and Asha's &amp; isn't nahi romba Harvest, 2024 #Tag @name"
    assert terms(f"{text} (https://example.org/page)") == ["किसानों", "தேர்தல்", "asha", "harvest"]


def test_hashtags_are_folded_and_none_comes_from_a_link():
    assert hashtags("#Vote,#मतदान #1 https://example.org/#top") == ["#vote", "#मतदान"]


def test_the_glossary_joins_languages_and_endings():
    assert len({SUBJECTS[word] for word in terms("Farmers kisan किसानों விவசாயிகளுக்கு")}) == 1
    assert SUBJECTS["tractor"] == "tractor"


@given(st.text())
def test_a_term_is_one_word(text):
    assert all(term.split() == [term] and "_" not in term for term in terms(text))


@given(st.integers(0, 99), st.integers(1, 999))
def test_a_rise_is_scored_by_g_squared(now, before):
    table = [[now, 100 - now], [before, 1000 - before]]
    g = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    rises = now >= 5 and now * 10 >= 3 * before and g >= 15.1
    assert rise([now], 100, [before], 1000)[0] == pytest.approx(g * rises)


def test_more_posts_or_one_loud_account_is_no_rise():
    usual = [(None, "queue at the booth")] * 100
    recent = usual * 3 + [("loud", "boycott")] * 200 + [(None, "#InkGate")] * 50
    assert rising_terms(recent, usual) == [Rising("#inkgate", 50, 351, 0, 100)]
    assert rising_terms(recent, []) == []


def test_keywords_are_mean_unit_tf_idf_of_distinct_texts():
    posts = [("booth liars", True, "individual")] * 3 + [("booth", False, None)]
    found = {(k.group, k.word): (k.posts, round(k.tf_idf, 3)) for k in keywords(posts, 1)}
    # idf: booth 1, liars 1 + ln 1.5
    assert found == {
        ("all", "booth"): (2, 0.79),
        ("not_hate", "booth"): (1, 1.0),
        ("hate", "liars"): (1, 0.815),
        ("individual", "liars"): (1, 0.815),
    }
