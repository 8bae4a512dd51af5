from datetime import date, timedelta
from itertools import count

import pytest
from msgspec.structs import replace

from chunav_core.campaign import load_campaign
from chunav_core.errors import ChunavError
from chunav_dashboard.brief import daily_brief
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import trends
from chunav_store.review.sampling import draw_audit
from chunav_store.topics import SavedModel, save_model
from tests.support.posts import NOON, judged, write_batch
from tests.support.reviews import answer_audit

HOSTILE = '<img src="x" onerror="document.title=1">'
CAMPAIGN = replace(load_campaign(), name=HOSTILE)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_it_gives_the_days_figures_loads_nothing_and_quotes_nobody(database, page):
    usual = {"state": "IN-BR", "topic": 1, "text": "canary", "author": "canary", "source": HOSTILE}
    # Midnight in India falls between the two.
    posts = [judged(n, hate=n < 2, minutes=-721, **usual) for n in range(100)]
    posts += [judged(n, hate=n < 130, minutes=-720, **usual) for n in range(100, 200)]
    write_batch(database, [*posts, judged("bn", hate=None, language="bn")])
    save_model(database, SavedModel(1, 1, b""), {1: [HOSTILE]})
    answer_audit(database, draw_audit(database, Selection(), 100, "asha"), lambda _: False, 9)
    brief, requests = daily_brief(database, CAMPAIGN), []
    page.on("request", requests.append)
    page.set_content(brief)
    text = page.inner_text("body")
    assert "flagged 30 of the 100 posts" in text and "higher than 2.0% of 100" in text
    assert "The rate rose in Bihar" in text and "Hours with no post: 22" in text
    assert "by a blind review of 9" in text
    assert text.count(HOSTILE) == 3 and "canary" not in brief
    assert (page.locator("img, script, link").count(), requests) == (0, [])
    assert page.get_by_role("img", name="Flagged rate by hour").locator("circle").count() == 1


def test_a_day_with_no_posts_is_not_called_calm(database):
    assert "no sign of calm" in daily_brief(database, CAMPAIGN)
    write_batch(database, [judged(hate=None, language="bn")])
    assert "language that the model covers" in daily_brief(database, CAMPAIGN)
    for day in (date(1, 1, 1), NOON.date() + timedelta(1)):
        with pytest.raises(ChunavError, match="until today"):
            daily_brief(database, CAMPAIGN, day, now=NOON)


def test_its_figures_are_of_one_moment_while_posts_arrive(database, monkeypatch):
    arrivals = count()

    def after_a_new_post(*question):
        write_batch(database, [judged(next(arrivals), hate=True, target="community")])
        return trends(*question)

    write_batch(database, [judged("first", hate=True, target="community")])
    monkeypatch.setattr("chunav_dashboard.brief.facts.trends", after_a_new_post)
    assert "the other 0 are political" in daily_brief(database, CAMPAIGN, NOON.date())
