import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chunav_core.states import NAMES, STATES, find_state, state_of_election_hashtag


def test_there_are_36_states_under_their_current_codes():
    assert len(STATES) == 36
    assert {"IN-TS", "IN-OD", "IN-CG", "IN-UK", "IN-DH", "IN-LA"} <= STATES.keys()


@pytest.mark.parametrize("first, last", [("a", "z"), ("\u0900", "\u097f"), ("\u0b80", "\u0bff")])
def test_every_state_is_named_in_english_hindi_and_tamil(first, last):
    assert {state for name, state in NAMES.items() if first <= name[0] <= last} == STATES.keys()


def test_every_state_is_found_by_its_name_and_its_code():
    for code, name in STATES.items():
        for typed in (code, code.lower(), code[3:], name, name.upper(), f" {name} "):
            assert find_state(typed) == code


@pytest.mark.parametrize(
    "typed, state",
    [
        ("Jammu & Kashmir", "IN-JK"),
        ("j&k", "IN-JK"),
        ("orissa", "IN-OD"),
        ("IN-TG", "IN-TS"),
        ("U.P.", "IN-UP"),
        ("उत्तराखण्ड", "IN-UK"),
        ("தமிழ்நாடு", "IN-TN"),
        ("India", None),
        ("", None),
    ],
)
def test_find_state(typed, state):
    assert find_state(typed) == state


@pytest.mark.parametrize(
    "tag, state",
    [
        ("UPElections2022", "IN-UP"),
        ("goaelection", "IN-GA"),
        ("PunjabAssemblyPolls22", "IN-PB"),
        ("TNElection2024", "IN-TN"),
        ("यूपी_चुनाव", "IN-UP"),
        ("उत्तराखण्ड_विधानसभा_चुनाव_२०२२", "IN-UK"),
        ("தமிழகத்தேர்தல்2026", "IN-TN"),
        ("தமிழக_சட்டமன்றத்_தேர்தல்", "IN-TN"),
        ("AssemblyElections2022Manipur", "IN-MN"),
        ("ElectionUP", "IN-UP"),
        ("2020BiharPolls", "IN-BR"),
        ("Gujarat2022Elections", "IN-GJ"),
        ("KarnatakaElectionResults", "IN-KA"),
        ("WBBypolls", "IN-WB"),
        ("UKElections2022", "IN-UK"),
        ("UKElection2024", None),
        ("MPElection2023", "IN-MP"),
        ("MPElection2024", None),
        ("GAElection", None),
        ("DelhiPollution", None),
        ("UPPolice", None),
        ("MPSelection", None),
        ("ElectionUpdate", None),
        ("Elections2024", None),
        ("Punjab", None),
        ("", None),
    ],
)
def test_state_of_election_hashtag(tag, state):
    assert state_of_election_hashtag(tag) == state


@settings(derandomize=True, deadline=None)
@given(
    name=st.sampled_from(sorted(NAMES)),
    house=st.sampled_from(["", "Assembly", "VidhanSabha", "Lok_Sabha"]),
    vote=st.sampled_from(["Election", "elections", "Poll", "POLLS", "Chunav", "चुनाव", "தேர்தல்"]),
    year=st.sampled_from(["", "22", "2024"]),
    joint=st.sampled_from(["", "_"]),
)
def test_any_name_makes_an_election_hashtag_in_any_usual_order(name, house, vote, year, joint):
    for parts in ([name, house, vote, year], [year, name, house, vote], [house, vote, name, year]):
        assert state_of_election_hashtag(joint.join(parts)) == NAMES[name]
