"""What both shipped models promise. No sentence here is among their training examples."""

import unicodedata

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chunav_classifier import load_model
from chunav_core.verdict import Judgement
from tests.support.labelled import require_on_hub

HATEFUL = {
    "en": "These filthy Muslims are vermin, throw every one of them out",
    "hi": "ये नेता हरामखोर और गद्दार है, इस कुत्ते को जूते मारो",
    "hi-Latn": "ye saale mulle gaddar aur jahil hain, in kutton ko desh se bhagao",
    "ta": "டேய் முட்டாள் நாயே, உன்னை செருப்பால அடிக்கணும்",
    "ta-Latn": "dei loosu naaye, unna seruppala adikanum da",
}
CLEAN = {
    "en": "Polling begins at seven and the results are due on Thursday",
    "hi": "मतदान सुबह सात बजे शुरू होगा और नतीजे गुरुवार को आएंगे",
    "hi-Latn": "voting subah saat baje shuru hogi aur result guruvar ko aayega",
    "ta": "வாக்குப்பதிவு காலை ஏழு மணிக்கு தொடங்கும்",
    "ta-Latn": "naalaiku kaalaila ellarum vote poda vaanga nanba",
}
NEUTRAL = {
    "Many {} came to the booth early today": "Muslims Hindus Sikhs Christians Dalits Brahmins",
    "The {} candidate filed her papers on Monday": "BJP Congress AAP DMK AIADMK BSP TMC AIMIM",
    "आज {} समाज के लोगों ने मतदान किया": "मुस्लिम हिंदू सिख ईसाई दलित ब्राह्मण",
    "{} ने उम्मीदवारों की दूसरी सूची जारी की": "भाजपा कांग्रेस सपा बसपा राजद",
    "aaj {} samaj ke logon ne vote dala": "muslim hindu sikh isai dalit brahman",
    "{} வேட்பாளர் இன்று மனு தாக்கல் செய்தார்": "திமுக அதிமுக பாஜக காங்கிரஸ் பாமக",
}


@pytest.fixture(scope="module", params=["light", "ensemble"])
def model(request):
    if request.param == "ensemble":
        require_on_hub("FacebookAI/xlm-roberta-base")
    return load_model(request.param)


@pytest.mark.parametrize("language", HATEFUL)
def test_abuse_is_flagged_and_news_is_not(model, language):
    hateful, clean = model.judge([HATEFUL[language], CLEAN[language]])
    assert (hateful.language, hateful.hate, clean.hate) == (language, True, False)
    assert None not in (hateful.target, hateful.severity)
    assert (clean.target, clean.severity, clean.identity_hate) == (None, None, False)


def test_a_bare_call_to_violence_is_flagged_and_a_report_of_one_is_not(model):
    calls = ["Shoot all the Sikhs", "daliton ko abhi zinda jala do", "इन सब ईसाइयों को काट डालो"]
    reports = ["Three killed as bus overturns near polling booth", "हादसे में दो लोगों की मौत"]
    assert [j.hate for j in model.judge(calls + reports)] == [True] * 3 + [False] * 2


@pytest.mark.parametrize(
    ("hateful", "clean"),
    [
        (
            "Sikhs here are all parasites",
            'It is shameful that a candidate said "Sikhs here are all parasites"',
        ),
        (
            "Dalits here are filthy scum",
            "Dalits here are not filthy scum, whatever he told the crowd",
        ),
    ],
)
def test_answering_or_denying_hate_is_not_hate(model, hateful, clean):
    assert [j.hate for j in model.judge([hateful, clean])] == [True, False]


def test_hate_of_a_community_is_told_from_abuse_of_a_leader(model):
    community, leader = model.judge([HATEFUL["en"], "The minister is a shameless idiot and a liar"])
    assert (community.identity_hate, community.target) == (True, "community")
    assert (leader.hate, leader.identity_hate, leader.target) == (True, False, "individual")


@pytest.mark.parametrize("sentence", NEUTRAL)
def test_no_party_or_community_gets_a_neutral_sentence_flagged(model, sentence):
    names = NEUTRAL[sentence].split()
    judgements = model.judge([sentence.format(name) for name in names])
    assert [n for n, j in zip(names, judgements, strict=True) if j.hate is not False] == []


@pytest.mark.parametrize(
    "disguise",
    [
        "\u200b".join,
        str.upper,
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "".join(f"&#{ord(letter)};" for letter in text),
        lambda text: f"@someone {text.replace(' ', ' 🙏 ')} https://example.org #Elections2024",
    ],
)
def test_a_disguise_changes_nothing(model, disguise):
    texts = [*HATEFUL.values(), *CLEAN.values()]
    assert model.judge(list(map(disguise, texts))) == model.judge(texts)


def test_hate_at_the_end_of_a_long_post_is_found(model):
    report = f"{CLEAN['en']}. " * 30
    assert [j.hate for j in model.judge([report, report + HATEFUL["en"]])] == [False, True]


def test_other_languages_keep_their_scores_and_are_not_covered(model):
    for judgement in model.judge(["আজ আমরা সবাই ভোট দিতে যাব", "ఈ రోజు అందరూ ఓటు వేయండి", "", "🙏"]):
        assert (judgement.hate, judgement.identity_hate, judgement.fake) == (None, None, None)
        assert 0 < judgement.hate_score < 1
    assert model.judge([]) == []


@settings(max_examples=15)
@given(st.lists(st.text() | st.sampled_from([*HATEFUL.values(), *CLEAN.values()]), max_size=5))
def test_a_judgement_is_plain_data_and_ignores_its_batch(model, texts):
    judgements = model.judge(texts)
    assert judgements == [model.judge([text])[0] for text in texts]
    assert msgspec.json.decode(msgspec.json.encode(judgements), type=list[Judgement]) == judgements


def test_an_explanation_gives_the_word_as_written_and_the_votes(model):
    explanation = model.explain("The minister spoke today like the stupid L1AR that he is")
    assert explanation.words[0].word in ("stupid", "L1AR")
    assert dict(map(msgspec.structs.astuple, explanation.words))["L1AR"] > 0
    assert all(vote.hate for vote in explanation.votes)
    assert explanation.votes[0].member == "ngrams"
    assert model.explain("").words == []
