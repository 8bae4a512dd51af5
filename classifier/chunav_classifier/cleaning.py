"""One spelling of a post for every member, so that disguises do not change a verdict."""

import re
import unicodedata

import regex

from chunav_core.text import HASHTAG, normalise, unlinked

WINDOW_CHARACTERS = 400

_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>")
_MENTION = re.compile(r"@(?<![a-zA-Z]@)\w+(?:@\w+)*")  # inside a word, @ stands for an a
_REPOST = re.compile(r"RT\b")
_ELECTION_TAG = re.compile(r"election|polls?(\d|$)|chunav|चुनाव|தேர்தல்|^tag$", re.IGNORECASE)
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|_|(?<!\d)\d+$")
_LEET = re.compile(r"(?<=[a-z])[013457@$]{1,2}(?=[a-z])|(?<![\w$])[0134$](?=[a-z]{3})")
_MAY_BE_LEET = re.compile(r"[013457@$][a-z]")  # several times quicker to look for
_LEET_LETTERS = str.maketrans("013457@$", "oieastas")
_SPELLED_OUT = re.compile(r"(?<![\w'])[a-z]([ .*_-])(?:[a-z]\1){2,}[a-z](?![\w'])")
_STRETCHED = re.compile(r"(.)\1\1+")
_REPEATED_MARK = re.compile(r"([!-/:-?।])(?: ?\1)+")
_SENTENCE_END = re.compile(r"(?<=[.!?।]) ")
_PICTURE = regex.compile(r"[\p{So}\p{Sk}\p{Me}\p{Cc}\p{Co}\p{Cs}\p{Extended_Pictographic}]")
_LOOK_ALIKES = dict(
    zip("авеікмнорстухѕјαεικνορτυ‘’“”", "abeikmhopctyxsjaeikvoptu''\"\"", strict=True)
)


class _PlainCharacters(dict[int, str]):
    """A `str.translate` table, filled on demand: no emoji, Latin accents or look-alikes."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if _PICTURE.match(character):
            plain = " "
        elif code < 0x370 or 0x1E00 <= code < 0x1F00:
            parts = unicodedata.normalize("NFD", character)
            plain = "".join(part for part in parts if not unicodedata.combining(part))
        else:
            plain = _LOOK_ALIKES.get(character, character)
        self[code] = plain
        return plain


_PLAIN = _PlainCharacters()


def clean(text: str) -> str:
    """Lower-case words and punctuation, without markup, links, mentions or election hashtags."""
    text = _MENTION.sub(" ", unlinked(_TAG.sub(" ", normalise(text))))
    text = text[2:] if _REPOST.match(text) else text
    text = HASHTAG.sub(_hashtag_words, text) if "#" in text else text
    text = text.lower().translate(_PLAIN)
    if _MAY_BE_LEET.search(text):
        text = _LEET.sub(lambda match: match[0].translate(_LEET_LETTERS), text)
    text = _SPELLED_OUT.sub(lambda match: match[0][::2], text)
    text = " ".join(text.split())
    return _STRETCHED.sub(r"\1\1", _REPEATED_MARK.sub(r"\1", text)).lstrip(": ")


def windows(cleaned: str) -> list[str]:
    """Pieces of at most WINDOW_CHARACTERS that overlap by about half and cover the text."""
    pieces, start = [], 0
    while len(cleaned) - start > WINDOW_CHARACTERS:
        middle, limit = start + WINDOW_CHARACTERS // 2, start + WINDOW_CHARACTERS
        end = cleaned.rfind(" ", middle, limit + 1)
        pieces.append(cleaned[start : end if end > 0 else limit])
        start = cleaned.rfind(" ", middle - WINDOW_CHARACTERS // 4, middle) + 1 or middle
    return [*pieces, cleaned[start:]]


def sentences(cleaned: str) -> list[str]:
    """Those of three words or more that fit a window, if the text itself does not."""
    if len(cleaned) <= WINDOW_CHARACTERS:
        return []
    found = dict.fromkeys(_SENTENCE_END.split(cleaned))
    return [one for one in found if one.count(" ") >= 2 and len(one) <= WINDOW_CHARACTERS]


def _hashtag_words(hashtag: regex.Match[str]) -> str:
    name = hashtag[1]
    return " " if _ELECTION_TAG.search(name) else f" {_WORD_BOUNDARY.sub(' ', name)} "
