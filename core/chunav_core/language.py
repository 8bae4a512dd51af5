"""Which language a post is in: first by its script, then by its words."""

import json
import unicodedata
from collections import Counter
from collections.abc import Container, Sequence
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import regex

from chunav_core.entities import unescape
from chunav_core.memo import Memo
from chunav_core.text import HASHTAG, normalise, prose, unlinked

COVERED = frozenset({"hi", "hi-Latn", "ta", "ta-Latn", "en"})
TABLE_PATH = Path(__file__).parent / "data" / "language_table.json"

# fmt: off
LANGUAGE_NAMES = {
    "hi": "Hindi", "hi-Latn": "Hinglish", "ta": "Tamil", "ta-Latn": "Romanised Tamil",
    "en": "English", "mr": "Marathi", "ne": "Nepali", "bn": "Bengali", "as": "Assamese",
    "te": "Telugu", "pa": "Punjabi", "gu": "Gujarati", "kn": "Kannada", "ml": "Malayalam",
    "or": "Odia", "ur": "Urdu", "mni": "Manipuri", "sat": "Santali", "si": "Sinhala",
    "bn-Latn": "Romanised Bengali", "te-Latn": "Romanised Telugu", "kn-Latn": "Romanised Kannada",
    "ml-Latn": "Romanised Malayalam", "mr-Latn": "Romanised Marathi", "ar": "Arabic",
    "fa": "Persian", "ru": "Russian", "el": "Greek", "he": "Hebrew", "th": "Thai", "ko": "Korean",
    "es": "Spanish", "fr": "French", "pt": "Portuguese",
    "it": "Italian", "de": "German", "nl": "Dutch", "pl": "Polish", "tr": "Turkish",
    "id": "Indonesian", "tl": "Tagalog", "vi": "Vietnamese", "sw": "Swahili",
    "mis": "Another language", "und": "No text",
}
# A script goes by the code of its usual language. Keys start the Unicode names of its letters.
_SCRIPTS = {
    "LATIN": "en", "DEVANAGARI": "hi", "TAMIL": "ta", "BENGALI": "bn", "TELUGU": "te",
    "GURMUKHI": "pa", "GUJARATI": "gu", "KANNADA": "kn", "MALAYALAM": "ml", "ORIYA": "or",
    "ARABIC": "ur", "MEETEI": "mni", "OL": "sat", "SINHALA": "si", "CYRILLIC": "ru", "GREEK": "el",
    "HEBREW": "he", "THAI": "th", "HANGUL": "ko",
}
# fmt: on
_LATIN = "en"
_NATIVE_SHARE = 0.25  # of the words: posts in other scripts borrow Latin names and terms freely
_TO_PLAIN_LATIN = str.maketrans(
    "АВЕКМНОРСТУХІЈЅаеорсухіјѕԁһԛԝӏкмтΑΒΕΖΗΙΚΜΝΟΡΤΥΧαεικνορτυχɑɡıłđᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢօսոհ",
    "ABEKMHOPCTYXIJSaeopcyxijsdhqwlkmtABEZHIKMNOPTYXaeikvoptuxagildabcdefghijklmnoprstuvwyzounh",
    "".join(map(chr, range(0x300, 0x370))),  # accents
)
_MARKUP = regex.compile(r"</?[a-z]+(?:\s[^<>]{0,500})?/?>|^RT(?= @)")
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\u20e3]")
_LETTERS = regex.compile(r"[\p{LC}\p{Lo}][\p{LC}\p{Lo}\p{M}]*")
_CAMEL_HUMP = regex.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

Word = tuple[str, str]  # its script, and its spelling or feature


class _Table(NamedTuple):
    weights: dict[str, dict[str, dict[str, int]]]  # script -> language -> feature -> weight
    markers: dict[str, dict[str, frozenset[str]]]  # script -> language -> telltale features
    common: frozenset[str]  # frequent words of the languages that have weights
    features: frozenset[str]
    any_marker: frozenset[str]


def detect_language(text: str) -> str:
    """The language of a post, as a key of `LANGUAGE_NAMES`; "und" if it has no words.

    Links and mentions never count, and hashtags count only when there is nothing else.
    """
    words = list(chain.from_iterable(map(_WORDS_OF_TOKEN.__getitem__, split_tokens(text))))
    words = words or _read(_hashtag_words(text))
    if not words:
        return "und"
    scripts, features = zip(*words, strict=True)
    script = main_script(scripts)
    return _marked_language(script, features) or _weighed_language(script, features)


def split_tokens(text: str) -> list[str]:
    """The text cut at white space, without HTML or a repost prefix."""
    text = unescape(text)
    return (_MARKUP.sub(" ", text) if "<" in text or text.startswith("RT") else text).split()


def plain_words(token: str) -> list[Word]:
    """The words of a token in lower case, free of accents and look-alike letters."""
    if token.isascii():
        if token.isalpha():
            return [(_LATIN, token.lower())]
    else:
        token = unicodedata.normalize("NFD", normalise(_EMOJI.sub(" ", token)))
        token = token.translate(_TO_PLAIN_LATIN)
    token = token.lower()
    if "#" in token or "@" in token or "//" in token or "www." in token:
        token = prose(token)
    words = [(_script(max(word)), word) for word in _LETTERS.findall(token)]
    # A lone letter of a far script is part of an emoticon, as in ¯\_(ツ)_/¯.
    return [(script, word) for script, word in words if len(word) > 1 or script in COVERED]


def feature(word: str, known: Container[str]) -> str:
    """The word if it is known, or else its longest known ending, as in "-ing"."""
    if word in known:
        return word
    for length in (4, 3, 2):
        if (ending := "-" + word[-length:]) in known:
            return ending
    return ""


def main_script(scripts: Sequence[str]) -> str:
    """The script of a post, given the script of each of its words."""
    if scripts.count(scripts[0]) == len(scripts):
        return scripts[0]
    script = max(sorted(set(scripts) - {_LATIN}), key=scripts.count)
    count = scripts.count(script)
    return script if count >= _NATIVE_SHARE * (count + scripts.count(_LATIN)) else _LATIN


def _marked_language(script: str, features: Sequence[str]) -> str | None:
    """The language, known only by a word list, whose markers outnumber the common words."""
    table = _table()
    if table.any_marker.isdisjoint(features):
        return None
    present = set(features)
    counts = Counter[str]()
    for language, markers in table.markers.get(script, {}).items():
        if not markers.isdisjoint(present):
            counts[language] = len(markers & present)
    if not counts:
        return None
    [(language, count)] = counts.most_common(1)
    # Latin spellings collide across languages, so one marker proves nothing.
    return language if count > max(len(table.common & present), script == _LATIN) else None


def _weighed_language(script: str, features: Sequence[str]) -> str:
    """The best-scoring language. The script's usual one scores zero; "*" holds a bias."""
    best, best_score = script, 0
    for language, weights in _table().weights.get(script, {}).items():
        score = weights["*"] + sum(map(weights.get, features, repeat(0)))
        if score > best_score:
            best, best_score = language, score
    return best


def _hashtag_words(text: str) -> str:
    hashtags = HASHTAG.findall(unlinked(normalise(_EMOJI.sub(" ", text))))
    return _CAMEL_HUMP.sub(" ", " ".join(hashtags).translate(_TO_PLAIN_LATIN))


def _read(token: str) -> list[Word]:
    known = _table().features
    return [_shared(script, feature(word, known)) for script, word in plain_words(token)]


_WORDS_OF_TOKEN = Memo(_read, size=150_000)


@cache
def _shared(script: str, feature: str) -> Word:
    """One object for the many words that are alike, which then stays in the processor's cache."""
    return script, feature


@cache
def _script(letter: str) -> str:
    return _SCRIPTS.get(unicodedata.name(letter, "").partition(" ")[0], "mis")


@cache
def _table() -> _Table:
    stored = json.loads(TABLE_PATH.read_bytes())
    markers = {
        script: {language: frozenset(words) for language, words in languages.items()}
        for script, languages in stored["markers"].items()
    }
    common = frozenset(stored["common"])
    any_marker = frozenset[str]().union(*chain.from_iterable(map(dict.values, markers.values())))
    weighed = chain.from_iterable(map(dict.values, stored["weights"].values()))
    features = common.union(any_marker, *weighed)
    return _Table(stored["weights"], markers, common, features, any_marker)
