"""The parts of a post that name a person, and the pseudonyms that stand for them."""

from collections.abc import Callable
from hashlib import blake2b
from typing import NamedTuple

import regex

from chunav_core.text import LINK

# Every repeat is bounded, so that no text takes more than linear time.
_DOMAIN = r"[a-z\d-]{1,63}+(?:\.[a-z\d-]{1,63}+){1,6}+"
_ADDRESS = rf"{LINK.pattern}|at://\S+|(?<![a-z\d-]){_DOMAIN}(?<=\.[a-z]{{2,6}})/\S+"
_EMAIL = rf"(?<![a-z\d._+-])[a-z\d._+-]{{1,64}}+@{_DOMAIN}"
# Bluesky's and YouTube's handles have dots and dashes, and Mastodon's name a server.
_HANDLE = rf"[@＠](?P<handle>\w++(?:[.-][a-z\d_]++){{0,8}}+(?:@{_DOMAIN})?)"
# WhatsApp sets a mentioned name, spaces and all, between these two marks.
_NAME = r"@\u2068(?P<handle>[^\u2069]{1,100}+)\u2069"
# A word with @ for "a" is passed over: it has a syllable's start before the @, as "h@ram" has, or
# too little after it for a handle, as "jih@di" has. "thanks@ravi" is a mention that lacks a space.
_CONSONANT = "[b-df-hj-np-tv-z]"
_DISGUISED = (
    rf"(?<![\w@＠.+-])(?=[a-z]{{1,12}}+@{_CONSONANT})"
    rf"(?:(?![md]r){_CONSONANT}[hlr]?@[a-z@]{{1,8}}+|[a-z]++(?<={_CONSONANT})@[a-z@]{{1,3}}+)"
    r"(?![\w@]|[.-][a-z\d_])(*SKIP)(*FAIL)"
)
IDENTIFIER = regex.compile(
    rf"{_ADDRESS}|{_NAME}|{_HANDLE}|(?P<email>{_EMAIL})|{_DISGUISED}", regex.IGNORECASE
)
_SPACED_NAME = regex.compile(_NAME)
_OPAQUE_ID = regex.compile(r"[\w.-]*")
_ROUNDS = range(4)


class Pseudonyms(NamedTuple):
    """Without the key, nobody can test a guess at who a pseudonym is."""

    key: bytes

    def author(self, source: str, author: str | None) -> str | None:
        """The same whatever the letter case, with or without "@", and different on each source."""
        return f"user-{self._digest(source, _plain(author))}" if author else None

    def text(self, source: str, text: str) -> str:
        """Each @handle becomes its pseudonym, and links and email addresses are taken out."""
        return labelled(text, lambda handle: f"@{self.author(source, handle)}")

    def id(self, source: str, id: str, author: str | None = None) -> str:
        """A post's id, unless it is an address or holds an account, as Bluesky's do."""
        names_author = author and len(author) > 2 and _plain(author) in id.casefold()
        if _OPAQUE_ID.fullmatch(id) and not names_author:
            return id
        return f"post-{self._digest(source, id, 8)}"

    def post_key(self, source: str, key: str) -> str:
        """The stored key is a plain hash of source and id, against which a guess can be tested."""
        return self._digest(source, key, 16)

    def message(self, stored: str) -> str:
        """The stored name is a plain hash of the text. This one can be undone, with the key."""
        return self._shuffled(stored, _ROUNDS)

    def stored_message(self, shown: str) -> str:
        return self._shuffled(shown, _ROUNDS[::-1])

    def _shuffled(self, name: str, rounds: range) -> str:
        """A Feistel network on 63 bits: each round changes one half by a hash of the other."""
        halves = [int(name[:8], 16), int(name[8:], 16)]
        for round in rounds:
            side = round % 2
            noise = int(self._digest(f"message {round}", str(halves[1 - side]), 4), 16)
            halves[side] ^= noise if side else noise >> 1
        return "{:08x}{:08x}".format(*halves)

    def _digest(self, source: str, name: str, size: int = 6) -> str:
        return blake2b(f"{source}\n{name}".encode(), key=self.key, digest_size=size).hexdigest()


def labelled(text: str, name: Callable[[str], str] = lambda _: "[handle]") -> str:
    """With a label for each link and email address, and `name` for each @handle."""

    def label(found: regex.Match[str]) -> str:
        if found["handle"]:
            return name(found["handle"])
        return "[email]" if found["email"] else "[link]"

    return replace_identifiers(text, label)


def replace_identifiers(text: str, by: str | Callable[[regex.Match[str]], str]) -> str:
    return IDENTIFIER.sub(by, text) if _may_identify(text) else text


def tokens(text: str) -> list[str]:
    """Split at spaces, so that each identifier lies within one token."""
    return (_SPACED_NAME.sub("@name", text) if "\u2068" in text else text).split()


def _may_identify(text: str) -> bool:
    """A quick test that `IDENTIFIER` could match."""
    return "@" in text or "/" in text or "＠" in text or "www." in text.lower()


def _plain(author: str) -> str:
    return author.strip().lstrip("@").casefold()
