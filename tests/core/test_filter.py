import msgspec
import pytest

from chunav_core.campaign import load_campaign
from chunav_core.filter import PostFilter

DEFAULT = load_campaign().filter


def reason(text, **changes):
    return PostFilter(msgspec.structs.replace(DEFAULT, **changes)).reason_to_drop(text)


@pytest.mark.parametrize("name", ["indian", "goa", "manipur", "UP", "Uttarakhand", "Punjab"])
@pytest.mark.parametrize("ending", ["election", "Elections", "ELECTIONS2022"])
def test_the_papers_hashtags_match_singular_and_plural(name, ending):
    assert reason(f"What a day #{name}{ending}", keywords=(), state_hashtags=False) is None


@pytest.mark.parametrize("tag", ["biharpolls2025", "KeralaElection2026", "tamilnaduelections"])
def test_any_state_with_election_or_polls_matches(tag):
    assert reason(f"What a day #{tag}", keywords=()) is None
    assert reason(f"What a day #{tag}", keywords=(), state_hashtags=False) == "off_topic"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("आज चुनावों की तारीख़ आएगी", None),
        ("நாளை தேர்தலில் சந்திப்போம்", None),
        ("kal VOTE dalne jaana hai", None),
        ("ele\u200bction day", None),
        ("See you there #MyVoteMyRight", None),
        ("MLAs for sale, buy now before the election", None),
        ("The team selection was poor #TeamSelection", "off_topic"),
        ("Lovely weather https://example.org/election", "off_topic"),
        ("#UPElections2022 #Follow #Trending 🔥 @someone https://example.org", "hashtags_only"),
        ("Sarees! Buy now, free shipping #GoaElections", "advert"),
        ("Election flags at the best price, call 90000 00000", "advert"),
    ],
)
def test_the_default_filter(text, expected):
    assert reason(text) == expected


def test_parties_and_leaders_are_keywords_and_communities_are_not(tmp_path):
    def kept(settings):
        (path := tmp_path / "campaign.toml").write_text(actors + settings, encoding="utf-8")
        reason_to_drop = PostFilter(load_campaign(path).filter).reason_to_drop
        return [text for text in texts if not reason_to_drop(text)]

    actors = """
        actors.leaders.asha = { name = "Asha Rao", aliases = ["आशा राव"] }
        actors.leaders.kejriwal.enabled = false
    """
    named = ["Asha Rao lied", "ask @asharao", "आशा राव आईं", "JDU is split", "Owaisi spoke"]
    texts = [*named, "Kejriwal spoke", "Hindus and Muslims feast", "ACME INC is hiring"]
    assert kept("") == named
    assert kept("filter.actor_names = false") == []
