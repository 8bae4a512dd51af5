import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chunav_core.gazetteer import PLACES
from chunav_core.memo import Memo
from chunav_core.places import Placement, locate
from chunav_core.states import STATE_NAMES, STATES

seeded = settings(derandomize=True, deadline=None, max_examples=150)


def cases(table):
    """(example, state) pairs from "|"-separated examples by state; "" stands for unknown."""
    return [
        (example.strip(), f"IN-{state}" if state else None)
        for state, examples in table.items()
        for example in examples.split("|")
    ]


TEXTS = {
    "UP": """Long queues in UP today | U.P. votes next | up me kaun jeetega | from UP to victory
        | उ.प्र. में मतदान | यूपीवालों सुनो | वाराणसी में रैली | உ.பி.யில் வாக்குப்பதிவு
        | Allahabad is voting | #UPWithFarmers | POLLING SLOW IN UP TODAY | बस्ती जिले की खबर""",
    "TN": """சென்னையில் மழை | சேலத்தில் கூட்டம் | மதுரைக்கு வந்தார் | தமிழ்நாட்டின் குரல்
        | ஈரோட்டில் பிரச்சாரம் | கரூரிலிருந்து செய்தி | கோவையைச் சேர்ந்தவர் | தமிழகத்திலும் போட்டி
        | திண்டுக்கல்லில் பேரணி | திண்டிவனத்தில் பேரணி | சிதம்பரம் தொகுதி | chennaila mazhai
        | TN votes in April | Erode East has a new member | #மதுரை_மாநாடு""",
    "PB": """Punjab's farmers wait | #savepunjab | #PunjabWithFarmers | पंजाब में चुनाव
        | Punjab leaders argue about Pakistan | A bus from Amritsar to Lahore
        | Punjab National Bank opens in Ludhiana""",
    "BR": "A rally in Gaya | गया में रैली | Aurangabad, Bihar votes | பீகாரில் தேர்தல்",
    "MH": "Aurangabad votes | Bombay rains | मुम्बई की बारिश | #mumbaitraffic",
    "MP": "Turnout in MP is high | MP में मतदान | Sagar district votes",
    "JK": "J&amp;K votes | Jammu & Kashmir votes | जम्मू-कश्मीर में",
    "TS": "Hyderabad is calm | ஹைதராபாத்தில் கூட்டம்",
    "WB": "மேற்கு வங்கத்தில் வன்முறை | Calcutta waits",
    "": """Prices went up again | WAKE UP VOTERS | PRICES ARE UP AGAIN | stirring up trouble
        | results in up to five days | woh ghar gaya | काम हो गया पुलिस आई | Sagar said so
        | Anand and Hassan met | Our MP spoke | The M.P. spoke | Rain in UK | jungle raj mein
        | they erode trust | let it go a while | India votes | Lahore, Punjab | Hyderabad, Sindh
        | Floods in Pakistan's Punjab | Punjab and Goa vote | Delhi Capitals won
        | as Punjab Kesari reports | ask @PunjabPolice | see https://example.org/goa
        | Punjabi songs | #punjabisongs | கோவில் திருவிழா | சிதம்பரம் பேசினார்
        | #News18TamilNadu | #MPElection2024""",
}

ADDRESSES = {
    "MH": """Mumbai, India | bombay | Kothrud, Pune | Thane | Aurangabad | Nagpur MH | मुंबई, भारत
        | MH, India""",
    "KA": "Bengaluru South, India | Benguluru | ಬೆಂಗಳೂರು | BLR | Gandhi Nagar, Bangalore",
    "UP": """UP | U. P. | Muzaffar Nagar | Varansi | Noida, Delhi NCR | Delhi Road, Meerut
        | Hamirpur, UP | Vaishali, Ghaziabad""",
    "DL": "Delhi NCR | नई दिल्ली | Dwarka, New Delhi",
    "TS": "Hyderabad | Hyderabad, Andhra Pradesh | Hyderabad, A.P.",
    "TN": "Salem | Chennai, TN | TN | TN, India | சென்னை | Nagarcoil | Arcot, India",
    "PB": "Punjab | ਪੰਜਾਬ | Mohali, Chandigarh | Jagraon",
    "CH": "Chandigarh, Punjab",
    "BR": "Gaya | Aurangabad, Bihar",
    "UK": "Dehradun, UK",
    "LA": "Leh, Jammu and Kashmir",
    "": """India | भारत | Earth | Mera Bharat | जय हिन्द | Lahore, Punjab | Punjab, Pakistan
        | Hyderabad, Sindh | Salem, OR | Delhi, NY | Bristol, TN | London, UK | UK
        | Mumbai / Dubai | Delhi - Patna | UP/Delhi
        | Gaya / Mumbai | Hamirpur | NCR | diaspora | Punjabi | परिवार
        | up in the air | Sagar Kumar""",
}


@pytest.mark.parametrize("text, state", cases(TEXTS))
def test_places_in_the_text(text, state):
    assert locate(text) == (state and Placement(state, "text"))


@pytest.mark.parametrize("address, state", cases(ADDRESSES))
def test_profile_locations_and_geotags(address, state):
    assert locate("", location=address) == (state and Placement(state, "profile"))
    assert locate("", geotag=address) == (state and Placement(state, "geotag"))


def test_the_strongest_evidence_decides():
    assert locate("Patna #GoaElections", "Pune", "Kochi") == ("IN-GA", "hashtag")
    assert locate("Patna #Elections", "Pune", "Kochi") == ("IN-BR", "text")
    assert locate("Vote", "Pune", "Kochi") == ("IN-KL", "geotag")
    assert locate("Vote", "Pune", "India") == ("IN-MH", "profile")


def test_weaker_evidence_only_chooses_among_split_states():
    both = "#GoaElections #PunjabElections"
    assert locate(both) is None
    assert locate(both, "Pune") is None
    assert locate(f"Queues in Ludhiana {both}") == ("IN-PB", "text")
    assert locate(both, "Panaji") == ("IN-GA", "profile")


def test_every_name_of_every_state_is_found():
    for name, state in STATE_NAMES.items():
        assert locate(f"news: {name} today") == (state, "text"), name
        assert locate("", f"{name}, India") == (state, "profile"), name


def test_the_gazetteer_covers_every_state_and_no_other():
    towns = [place for place in PLACES.values() if place.kind not in ("state", "initials")]
    assert {state for place in towns for state in place.states} == STATES.keys()


PIECES = st.lists(
    st.sampled_from([*TEXTS["TN"].split(), *ADDRESSES[""].split(), *"#@&.,_ "])
    | st.text(max_size=3)
).map("".join)


@seeded
@given(PIECES, st.none() | PIECES)
def test_any_input_gives_a_real_state_or_none_and_the_same_again(text, location):
    placement = locate(text, location)
    assert placement is None or placement.state in STATES
    assert locate(text, location) == placement


@seeded
@given(st.sampled_from(sorted(STATE_NAMES)), st.sampled_from(sorted(STATE_NAMES)))
def test_two_states_place_nothing(first, second):
    state = STATE_NAMES[first]
    expected = (state, "text") if state == STATE_NAMES[second] else None
    assert locate(f"{first} or {second}") == expected


@pytest.mark.parametrize("piece", ["a", "a.", "#Up", "#up2", "up ", "சென்", "ி", "new, ", "&", "1"])
def test_long_input_takes_linear_time(piece):
    start = time.process_time()
    locate("#" + piece * 30_000, piece * 30_000)
    assert time.process_time() - start < 2


def test_a_memo_stays_within_its_size_and_keeps_no_long_key():
    memo = Memo(len, size=10, longest_key=20)
    assert [memo["x" * n] for n in range(50)] == list(range(50))
    assert len(memo) <= 10
    assert max(map(len, memo)) <= 20
