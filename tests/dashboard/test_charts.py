import json
from datetime import date, timedelta

import pytest

from chunav_core.campaign import load_campaign
from chunav_core.errors import ChunavError
from chunav_core.states import STATES
from chunav_dashboard import timelines
from chunav_dashboard.choropleth import read_outlines
from chunav_dashboard.filters import Filters
from chunav_dashboard.post_card import highlighted
from chunav_dashboard.server import Site
from chunav_dashboard.tile_map import PLACES
from chunav_store.questions.selection import Selection
from chunav_store.questions.trends import Trend
from tests.support.posts import NOON

HOUR = timedelta(hours=1)
SQUARE = [[80, 20], [81, 20], [81, 21], [80, 21], [80, 20]]


def campaign_with(tmp_path, election):
    (tmp_path / "campaign.toml").write_text(f"[election]\n{election}")
    return load_campaign(tmp_path / "campaign.toml")


def one_day(campaign, **selected):
    return Filters(
        Site(None, campaign), None, {}, Selection(**selected), "all", NOON, NOON + 24 * HOUR
    )


def test_an_hour_with_no_posts_is_a_gap_and_a_point_leads_to_its_own_hour():
    campaign = load_campaign()
    noon = NOON.astimezone(campaign.zone)
    hours = [Trend({"hour": noon + h * HOUR}, 9, 8, 2, 0.25, 0.1, 0.6) for h in (0, 1, 3)]
    _, line = timelines.rates(one_day(campaign), timelines.Line("Flagged", hours)).data
    assert line.y == (0.25, 0.25, None, 0.25, None)
    assert [at and at.hour for at in line.x] == [12, 13, None, 15, None]
    assert line.customdata[1] == (
        "since=2024-04-19T13%3A00%2B05%3A30&until=2024-04-19T14%3A00%2B05%3A30&show=flagged"
    )


def test_only_the_selected_states_polling_days_are_marked(tmp_path):
    days = 'polling_days = { TN = 2024-04-19, "बिहार" = ["2024-04-20", 2024-05-07] }'
    campaign = campaign_with(tmp_path, days)
    assert campaign.election.voting(["IN-TN"]) == {date(2024, 4, 19): ["IN-TN"]}

    def marked(**selected):
        figure = timelines.rates(one_day(campaign, **selected))
        return [label.text for label in figure.layout.annotations]

    assert marked() == ["Polling day: Tamil Nadu", "Polling day: Bihar"]
    assert marked(state=("IN-BR",)) == ["Polling day: Bihar"]


@pytest.mark.parametrize(
    ("days", "cause"), [("Narnia = 2024-04-19", "not a state"), ("Goa = '19/04/2024'", "date")]
)
def test_a_wrong_polling_day_is_refused(tmp_path, days, cause):
    with pytest.raises(ChunavError, match=cause):
        campaign_with(tmp_path, f"polling_days = {{ {days} }}")


def test_every_state_has_a_tile_of_its_own():
    assert PLACES.keys() == STATES.keys()
    assert len(set(PLACES.values())) == 36


def test_highlighting_keeps_text_as_text():
    assert highlighted("a <b>\n<i>", ["<b>"]) == "a <mark>&lt;b&gt;</mark>\n&lt;i&gt;"


def features(*shapes):
    listed = [
        {"properties": named, "geometry": {"type": "MultiPolygon", "coordinates": [[ring]]}}
        for named, ring in shapes
    ]
    return json.dumps({"type": "FeatureCollection", "features": listed})


def test_districts_are_gathered_by_the_property_that_names_states(tmp_path):
    names = [("Patna", "BIHAR"), ("Gaya", "BIHAR"), ("Chandigarh", "Orissa"), ("Sea", None)]
    shapes = [({"district": district, "ST": state}, SQUARE) for district, state in names]
    (tmp_path / "map").write_text(features(*shapes), encoding="utf-8-sig")
    found = read_outlines(tmp_path / "map")
    assert {code: len(rings) for code, rings in found.items()} == {"IN-BR": 2, "IN-OD": 1, "": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"type": "Topology"}', "not a GeoJSON"),
        ("[" * 100_000, "not a GeoJSON"),
        (features(({"name": "Goa"}, [[1]])), "not a GeoJSON"),
        (features(({"name": "Goa"}, [[8e6, 2e6]])), "longitude"),
        (features(({"name": "Paris"}, SQUARE)), "no shape"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_map_of_states_says_why(tmp_path, text, cause):
    (tmp_path / "map").write_text(text)
    with pytest.raises(ChunavError, match=cause):
        read_outlines(tmp_path / "map")
