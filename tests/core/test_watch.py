import pytest
from msgspec.structs import replace

from chunav_core.campaign import load_campaign
from chunav_core.errors import ChunavError
from chunav_core.watch import Watch

SETTINGS = replace(load_campaign().alerts, watch_phrases=("booth captur*", "EVM hack", "_"))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("KILL them, ALL!", "violence"),
        ("kill th\u200bem all", "violence"),
        ("इन सबको ज़िन्दा जला दो।", "violence"),
        ("inko goli maaro", "violence"),
        ("rally today #GoliMaaro", "violence"),
        ("rally today #GoliMaaroSaalonKo", "violence"),
        ("EVM hack, so #golimaro", "violence"),
        ("kill _ them _ all", "violence"),
        ("அவர்களை வெட்டிக் கொல்லுங்கள்", "violence"),
        ("avangala vetti kollanum", "violence"),
        ("EVM hack! burn their shops", "violence"),
        ("Booth capturing again", "watch"),
        ("#evm_hack", "watch"),
        ("EVM hackathon #EVMHackathon", None),
        ("upskill them all #UpskillThemAll", None),
        ("see https://example.org/kill-them-all", None),
        ("", None),
    ],
)
def test_phrases(text, kind):
    match = Watch(SETTINGS).find(text)
    assert (match and match.kind) == kind


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('watch_phrases = ["*"]', "no word"),
        ("false_alarms_per_week = 0", "false_alarms_per_week"),
        ('channels = [{name = "a", url_env = "A", states = ["Narnia"]}]', "Narnia"),
        ('channels = [{name = "a", url_env = "A", kinds = ["spikes"]}]', "spikes"),
        ('channels = [{name = "a", url_env = "slack://a/b/c"}]', "url_env"),
        ('channels = [{name = "a", url_env = "A", type = "webhook"}]', "secret_env"),
        ('channels = [{name = "a", url_env = "A"}, {name = "a", url_env = "B"}]', "same name"),
    ],
)
def test_a_wrong_setting_is_named(toml, cause, tmp_path):
    (tmp_path / "campaign.toml").write_text(f"[alerts]\n{toml}")
    with pytest.raises(ChunavError, match=cause):
        load_campaign(tmp_path / "campaign.toml")
