import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_classifier.cleaning import WINDOW_CHARACTERS, clean, windows
from chunav_classifier.romanise import romanise, skeleton


@pytest.mark.parametrize(
    "disguised",
    [
        "That IDIOT lies",
        "that id\u200biot li\u00ades",
        "that id10t l1es",
        "that i d i o t lies",
        "that i.d.i.o.t lies",
        "that іdіоt lies",
        "thát ïdiot lies",
        "ｔｈａｔ 𝐢𝐝𝐢𝐨𝐭 lies",
        "that 😡idiot 👍🏽 lies 🇮🇳",
        "that &#105;diot&nbsp;<b>lies</b><br>",
        "RT @someone: that #Idiot lies https://example.org/a #BiharElections2025",
    ],
)
def test_disguises_come_off(disguised):
    assert clean(disguised) == "that idiot lies"


def test_hashtags_give_their_words_and_stretching_is_cut():
    assert clean("#GoBack_Now2024 sooooo bad!!!") == "go back now soo bad!"


@given(st.text())
def test_unicode_forms_clean_alike(text):
    assert clean(unicodedata.normalize("NFD", text)) == clean(unicodedata.normalize("NFC", text))


@given(st.lists(st.integers(1, 60), max_size=200))
def test_every_word_is_whole_in_some_window(lengths):
    words = [f"{n}{'x' * length}" for n, length in enumerate(lengths)]
    pieces = windows(" ".join(words))
    assert max(map(len, pieces)) <= WINDOW_CHARACTERS
    assert {word for piece in pieces for word in piece.split()} == set(words)


def test_a_text_without_spaces_is_still_cut():
    assert list(map(len, windows("ab" * 450))) == [400, 400, 400, 300]


def test_spellings_of_a_word_share_a_skeleton():
    assert romanise("समझना கடல்") == "samajhnaa katal"
    assert len({skeleton(word) for word in ("नफरत", "nafrat", "nafarat", "naffrath")}) == 1


@given(st.lists(st.text(st.characters(min_codepoint=0x900, max_codepoint=0xBFF) | st.just("a"))))
def test_a_skeleton_does_not_depend_on_the_words_around_it(words):
    words = [*words, "कमल"]
    assert skeleton(" ".join(words)).split(" ") == list(map(skeleton, words))
