import pytest

from chunav_core.campaign import default_campaign_text, load_campaign
from chunav_core.errors import ChunavError


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "c.toml").write_text(text, encoding=encoding)
    return load_campaign(tmp_path / "c.toml")


def test_the_written_default_is_the_built_in_campaign(tmp_path):
    assert load(tmp_path, default_campaign_text(), "utf-8-sig") == load_campaign()


def test_a_file_changes_only_the_keys_it_sets(tmp_path):
    campaign = load(tmp_path, 'name = "बिहार"\n[batch]\nsize = 7')
    assert (campaign.name, campaign.batch.size) == ("बिहार", 7)
    assert campaign.batch.wait_seconds == load_campaign().batch.wait_seconds
    assert campaign.filter == load_campaign().filter


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('nmae = "x"', "nmae"),
        ("[filter]\nhastags = []", "hastags"),
        ('[filter]\nhashtags = "one"', "filter.hashtags"),
        ('[filter]\nhashtags = ["two words"]', "two words"),
        ('[filter]\nkeywords = ["*"]', "keywords"),
        ("[batch]\nsize = 0", "batch.size"),
        ('timezone = "Asia/Nowhere"', "Asia/Nowhere"),
        ("version = 2", "version"),
        ("topics = 3", "topics"),
        ("\nname = ", "not valid TOML"),
        pytest.param("name = " + "[" * 5000, "not valid TOML", id="nested"),
        pytest.param("#" * 1_000_001, "1 MB", id="huge"),
    ],
)
def test_a_wrong_key_or_value_is_named(tmp_path, text, named):
    with pytest.raises(ChunavError, match=f"c.toml.*{named}"):
        load(tmp_path, text)
