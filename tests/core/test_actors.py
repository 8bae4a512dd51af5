import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_core.actors import ActorMatcher
from chunav_core.campaign import load_campaign
from chunav_core.errors import ChunavError

SETTINGS = load_campaign().actors
MATCHER = ActorMatcher(SETTINGS)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("BJP's list upsets the Congress", "bjp congress"),
        ("B.J.P. meets CPI(M)", "bjp cpim"),
        ("SP-BSP talks, says AAP", "sp bsp aap"),
        ("Trinamool Congress rally", "tmc"),
        ("modiji aur Amit Shah", "modi amit-shah"),
        ("मोदीजी ने मुसलमानों और हिन्दुओं से कहा", "modi muslims hindus"),
        ("திமுகவுக்கு எதிராக அமித்ஷாவை", "dmk amit-shah"),
        ("அ.தி.மு.க.வின் கூட்டம்", "aiadmk"),
        ("#VoteForAAP #gobackkejriwal #RahulGandhi2024", "aap kejriwal rahul-gandhi"),
        ("#aap #दलित_एकता", "aap dalits"),
        ("@BJP4India @INCIndia @yadavakhilesh", "bjp congress akhilesh-yadav"),
        ("aap kaise ho, Aap bataiye, आप कैसे हैं", ""),
        ("Apple Inc. hired a yogi, sp. nov.", ""),
        ("उपयोगी सहयोगी सपना இந்த நாடு", ""),
        ("Hindustan #commodity https://example.org/bjp", ""),
        ("Nirav Modi met Satyendra Jain and Amit. Shah was away", ""),
        ("@RaviBJP @hindu_ravi @muslim hello", ""),
        ("RT @BJP4India: good morning", ""),
    ],
)
def test_actors_are_found_and_ordinary_words_are_not(text, ids):
    assert MATCHER.find(text) == set(ids.split())


def test_every_shipped_alias_names_its_actor_alone_and_in_all_three_scripts():
    for id, (_, actor) in SETTINGS.enabled().items():
        for alias in actor.phrases + actor.exact:
            assert MATCHER.find(alias.removesuffix("*")) == {id}, alias
        blocks = {ord(alias[0]) // 128 * 128 for alias in actor.phrases}
        assert blocks == {0, 0x900, 0xB80}, id


@given(st.text() | st.text("#@._*= aAPमोदी"))
def test_any_text_gives_known_ids(text):
    assert MATCHER.find(text) <= SETTINGS.enabled().keys()


def campaign_with(tmp_path, text):
    (tmp_path / "campaign.toml").write_text(text, encoding="utf-8")
    return load_campaign(tmp_path / "campaign.toml")


def test_one_actor_is_added_changed_or_removed_without_the_rest(tmp_path):
    changes = """
        [actors]
        leaders.asha-rao = { name = "Asha Rao", aliases = ["आशा राव"] }
        parties.bjp.more_aliases = ["kamal party"]
        parties.dmk.enabled = false
    """
    find = ActorMatcher(campaign_with(tmp_path, changes).actors).find
    assert find("#AshaRao, Kamal Party, DMK, BSP") == {"asha-rao", "bjp", "bsp"}
    assert find("भाजपा") == {"bjp"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ('parties.bjp.aliases = ["*"]', "no word"),
        ('parties.bjp.aliases = ["b*p"]', "only at its end"),
        ('parties.bjp.exact = ["two words"]', "not one word"),
        ('leaders.bjp.name = "B"', "more than one actor"),
        ('leaders."A, B".name = "B"', "the id 'A, B'"),
    ],
)
def test_a_bad_actor_is_named(tmp_path, change, cause):
    with pytest.raises(ChunavError, match=cause):
        campaign_with(tmp_path, f"[actors]\n{change}")
