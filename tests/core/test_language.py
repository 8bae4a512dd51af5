import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chunav_core.language import COVERED, LANGUAGE_NAMES, TABLE_PATH, detect_language

COVERED_POSTS = [
    ("hi", "इस बार गाँव के सब लोग सुबह ही वोट डालने पहुँच गए"),
    ("hi", "सड़क कब बनेगी?"),
    ("hi", "जय हिंद"),
    ("hi", "Ravi Verma की rally में आज भारी भीड़ #BiharElections2027 #Patna #Vote"),
    ("hi", "सुप्रिया ताई और काळे साहब ने पुणे में सभा की"),
    ("hi-Latn", "is baar gaon ke sab log subah hi vote dalne pahunch gaye"),
    ("hi-Latn", "sadak kab banegi"),
    ("hi-Latn", "Government ka new manifesto bilkul bekaar hai yaar"),
    ("ta", "இந்த முறை எங்கள் ஊரில் எல்லோரும் வாக்களித்தார்கள்"),
    ("ta", "Ravi Kumar Chennai rallyக்கு வந்தார் #TNElections"),
    ("ta-Latn", "indha thadava enga oorla ellarum vote pottanga"),
    ("ta-Latn", "road eppo poduvinga"),
    ("ta-Latn", "Government oda new manifesto romba mokka ah iruku"),
    ("en", "The whole village turned out to vote before noon"),
    ("en", "Good speech"),
    ("en", "Yadav and Sharma will address rallies in Muzaffarpur and Tirunelveli on Monday"),
    ("en", "The crowd kept shouting ज़िंदाबाद long after the candidate had left #चुनाव #मतदान"),
    ("en", "Los Angeles and Las Vegas have more voters than El Paso"),
]
OTHER_POSTS = [
    ("mr", "यंदा आमच्या गावात सर्वांनी सकाळीच मतदान केले"),
    ("mr", "रस्ता कधी होणार?"),
    ("mr", "सरकार शेतकऱ्यांसाठी काहीच करत नाही"),
    ("ne", "यस पटक हाम्रो गाउँका सबैले बिहानै भोट हालेका छन्"),
    ("bn", "এবার আমাদের গ্রামের সবাই ভোট দিয়েছে"),
    ("as", "এইবাৰ আমাৰ গাঁৱৰ সকলোৱে ভোট দিলে"),
    ("te", "ఈసారి మా ఊరిలో అందరూ vote వేశారు #Elections"),
    ("pa", "ਇਸ ਵਾਰ ਸਾਡੇ ਪਿੰਡ ਵਿੱਚ ਸਭ ਨੇ ਵੋਟ ਪਾਈ"),
    ("gu", "આ વખતે અમારા ગામમાં બધાએ મત આપ્યો"),
    ("kn", "ಈ ಬಾರಿ ನಮ್ಮ ಊರಿನಲ್ಲಿ ಎಲ್ಲರೂ ಮತ ಹಾಕಿದರು"),
    ("ml", "ഇത്തവണ ഞങ്ങളുടെ നാട്ടിൽ എല്ലാവരും വോട്ട് ചെയ്തു"),
    ("or", "ଏଥର ଆମ ଗାଁରେ ସମସ୍ତେ ଭୋଟ ଦେଲେ"),
    ("ur", "اس بار ہمارے گاؤں میں سب نے ووٹ ڈالا"),
    ("ru", "Сегодня вся деревня пошла на выборы"),
    ("mis", "きょうはみんなで選挙にいきました"),
    ("mis", "დღეს ყველამ ხმა მისცა"),
    ("es", "Mañana vamos a votar porque el pueblo quiere un cambio"),
    ("fr", "Nous allons voter demain pour changer les choses dans ce pays"),
    ("de", "Wir gehen morgen zur Wahl, weil sich etwas ändern muss"),
    ("id", "Besok kami akan memilih pemimpin yang jujur untuk rakyat"),
    ("te-Latn", "ee sari maa oorilo andaru vote vesaru, chala bagundi"),
    ("bn-Latn", "ebar amader gramer sobai vote diyeche, khub bhalo"),
    ("ml-Latn", "ithavana njangal ellavarum vote cheythu, valare santhosham"),
]
POSTS = st.sampled_from(COVERED_POSTS + OTHER_POSTS)
quick = settings(max_examples=150, derandomize=True, deadline=None)


@pytest.mark.parametrize(("language", "text"), COVERED_POSTS + OTHER_POSTS)
def test_names_the_language(language, text):
    assert detect_language(text) == language


def test_only_the_models_languages_are_covered():
    assert {language for language, _ in COVERED_POSTS} == COVERED


@pytest.mark.parametrize("text", ["", " \n", "2027!!", "🙏🇮🇳 ™ ℹ️", "@voter https://example.org/a"])
def test_a_post_without_words_is_undetermined(text):
    assert detect_language(text) == "und"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("hi", "#चुनाव #मतदान"),
        ("hi-Latn", "@voter #AbNahiSahenge"),
        ("en", "RT @voter: #VoteForChange https://example.org/#চাই"),
    ],
)
def test_hashtags_count_when_there_is_nothing_else(language, text):
    assert detect_language(text) == language


def test_emoticons_are_not_words():
    assert detect_language(r"who knows ¯\_(ツ)_/¯ ಠ_ಠ") == "en"


def test_a_post_without_spaces_is_read():
    assert detect_language(",".join(["sadak", "kab", "banegi"] * 500)) == "hi-Latn"


DISGUISES = {
    "zero-width": "\u200b".join,
    "entities": lambda text: "".join(f"&#{ord(letter)};" for letter in text),
    "no-break spaces": lambda text: text.replace(" ", "&nbsp;"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "full-width": lambda text: text.translate({c: c + 0xFEE0 for c in range(0x21, 0x7F)}),
    "bold": lambda text: text.translate({ord("a") + i: 0x1D41A + i for i in range(26)}),
    "look-alikes": lambda text: text.translate(str.maketrans("aeopcAT", "аеорсАТ")),
    "capitals": str.upper,
    "emoji": lambda text: text.replace(" ", "🔥 ") + " 🅰️™",
    "wrapping": lambda text: f"RT @the_voter: <b>{text}</b><br> https://example.org/the/news #এবার",
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_disguises_change_nothing(disguise):
    for language, text in COVERED_POSTS + OTHER_POSTS:
        assert detect_language(DISGUISES[disguise](text)) == language, text


@quick
@given(POSTS, st.integers(0, 80), st.sampled_from("\u200b\u200c\u200d\u2060\ufeff\u00ad"))
def test_an_invisible_character_anywhere_changes_nothing(post, position, invisible):
    language, text = post
    assert detect_language(text[:position] + invisible + text[position:]) == language


@quick
@given(st.text())
def test_any_text_gets_a_named_language(text):
    assert detect_language(text) in LANGUAGE_NAMES


def test_every_language_in_the_table_has_a_name():
    table = json.loads(TABLE_PATH.read_bytes())
    for languages in [*table["weights"].values(), *table["markers"].values()]:
        assert languages.keys() <= LANGUAGE_NAMES.keys()
