from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_ingest.times import AmbiguousDate, order_shown, parse_time, parse_zone
from tests.support.posts import NOON


@pytest.mark.parametrize(
    "text",
    [
        "2024-04-19T06:30:00.000Z",
        "2024-04-19 12:00:00+05:30",
        "2024-04-19 12:00:00 IST",
        "2024-04-19 06:30:00 UTC",
        "Fri Apr 19 06:30:00 +0000 2024",
        "Fri Apr 19 2024 12:00:00 GMT+0530 (India Standard Time)",
        "19/04/2024 12:00 pm IST",
        "1713508200",
        "1713508200000",
        "1713508200000000000",
        "2024-04-19 02:30:00 EDT",
        "2024-04-19 12:00:00 India Standard Time",
        "2024-04-19 12:00:00 +0530 IST",
        "Apr 19, 2024 · 6:30 AM UTC",
        "6:30 AM - 19 Apr 2024 UTC",
        "19-Apr-24 12:00\u202fPM IST",
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_time(text) == NOON


@given(
    st.datetimes(datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2099-12-31")),
    st.sampled_from(
        [
            ("%d/%m/%Y %H:%M:%S", "dmy"),
            ("%d.%m.%y %H:%M:%S", "dmy"),
            ("%m/%d/%Y %I:%M:%S %p", "mdy"),
            ("%Y/%m/%d %H:%M:%S", "dmy"),
            ("%d %b %Y, %H:%M:%S", None),
            ("%Y-%m-%d %H.%M.%S", None),
            ("%Y-%m-%d_%H-%M-%S", None),
            ("%b %d, %Y %I.%M.%S %p", None),
            ("%d.%m.%y %H.%M.%S", "dmy"),
            ("%a, %d.%m.%y %H:%M:%S", "dmy"),
        ]
    ),
)
def test_a_written_time_is_read_back(time, spelling):
    pattern, order = spelling
    assert parse_time(time.strftime(pattern), order) == time.replace(microsecond=0)


def test_a_spreadsheets_day_number_is_a_time():
    assert parse_time("45401.5").replace(tzinfo=UTC) == datetime(2024, 4, 19, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "hours"), [("+0530", 5.5), ("530", 5.5), ("-500", -5), ("0", 0), ("IST", 5.5)]
)
def test_a_zone_in_a_column_of_its_own(text, hours):
    assert parse_zone(text).utcoffset(None) == timedelta(hours=hours)


def test_day_and_month_are_not_guessed():
    with pytest.raises(AmbiguousDate):
        parse_time("01/02/2024 10:00")


@pytest.mark.parametrize(
    "text", ["soon", "10:30", "April 2024", "7", "31/02/2024", "2024-04-19 10:00 CST"]
)
def test_what_is_not_a_whole_time_is_refused(text):
    with pytest.raises(ValueError, match=text):
        parse_time(text)


def test_a_clock_with_dots_is_neither_a_fraction_nor_a_date():
    assert parse_time("2024-04-19 06.30").replace(tzinfo=UTC) == NOON
    assert order_shown("01/02/2024 10.30.15") is order_shown("2024-04-19 10.30.15") is None


@pytest.mark.parametrize(
    "text",
    ["2024-04-19T13:00 01:00", "2024-04-19 13:00:00.5 05:30", "19 Apr 2024 1:00 pm - 2:00 pm"],
)
def test_two_clocks_are_refused_as_an_offset_may_have_lost_its_sign(text):
    with pytest.raises(ValueError, match="two clocks"):
        parse_time(text)
