"""The parties, leaders and communities that a text names. Nothing here looks at its author."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, compress, count

import regex

from chunav_core.memo import Memo
from chunav_core.phrases import tag_parts
from chunav_core.reposts import without_credit
from chunav_core.settings.actors import ActorSettings
from chunav_core.spelling import fold, uninflected
from chunav_core.text import normalise, unlinked

# The spellings in the aliases that one word of a text answers to: "modi", "bjp*", "=AAP", "#aap".
_Forms = frozenset[str]
_NOTHING: _Forms = frozenset()
_GAP = (_NOTHING,)  # most tokens
_NOBODY = ""  # whom a namesake names

_DOTTED = r"(?:\p{L}\p{M}?\.){2,9}(?:\p{Latin}\b|[\p{Lo}\p{M}]+)?"
# Initials (B.J.P, தி.மு.க) are one word, and a phrase does not run across a stop.
_PIECE = regex.compile(r"[#@]\w+|" + _DOTTED + r"|[\p{L}\p{M}\p{N}]+|[,;:!?।|/]|(?<=\w{4})\.$")
_HONORIFICS = ("ji", "जी")  # two characters each
_SHORTEST_INSIDE_TAG = 7  # letters; "modi" is inside #commodity


class ActorMatcher:
    """Where aliases overlap the longest wins, so "Trinamool Congress" is not also Congress."""

    def __init__(self, settings: ActorSettings) -> None:
        actors = settings.enabled()
        self._politicians = {id for id, (kind, _) in actors.items() if kind != "community"}
        self._named: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for id, (_, actor) in actors.items():
            for phrase in actor.phrases:
                self._learn(phrase, id)
            for word in actor.exact:
                self._named[f"={normalise(word)}",].add(id)
                self._named[f"#{fold(word)}",].add(id)
        for phrase in settings.namesakes:
            self._learn(phrase, _NOBODY)

        self._starting: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
        for alias in self._named:
            self._starting[alias[0]].append(alias)
        self._vocabulary = set(chain.from_iterable(self._named))
        stems = [form[:-1] for form in self._vocabulary if form.endswith("*")]
        self._shortest_stem = min(map(len, stems), default=0)
        self._stems: defaultdict[str, list[str]] = defaultdict(list)  # by their first letters
        for stem in stems:
            self._stems[stem[: self._shortest_stem]].append(stem)
        wholes = {alias[0].removesuffix("*") for alias in self._named if len(alias) == 1}
        long = [w for w in wholes if len(w) >= _SHORTEST_INSIDE_TAG and w.isascii() and w.isalnum()]
        self._inside_tag = re.compile("|".join(sorted(long, key=len, reverse=True)) or "(?!)")
        self._tokens = Memo(self._read_token, 150_000)

    def find(self, text: str) -> set[str]:
        """Their ids. The account that a repost credits is its author, and so is not counted."""
        return {id for alias in self._matches(text) for id in self._named[alias]}

    def _matches(self, text: str) -> Iterator[tuple[str, ...]]:
        tokens = without_credit(normalise(text)).split()
        words = [*chain.from_iterable(map(self._tokens.__getitem__, tokens))]
        end = 0
        for start in compress(count(), words):
            if start >= end and (aliases := [*self._aliases_at(words, start)]):
                end = start + max(map(len, aliases))
                longest = [alias for alias in aliases if start + len(alias) == end]
                if not any(_NOBODY in self._named[alias] for alias in longest):
                    yield from longest

    def _learn(self, phrase: str, id: str) -> None:
        words = [word for piece in _PIECE.findall(normalise(phrase)) if (word := fold(piece))]
        words[-1] += "*" * phrase.endswith("*")
        self._named[*words,].add(id)
        self._named["".join(words),].add(id)

    def _aliases_at(self, words: Sequence[_Forms], start: int) -> Iterator[tuple[str, ...]]:
        for form in words[start]:
            for alias in self._starting.get(form, ()):
                here = words[start : start + len(alias)]
                if len(here) == len(alias) and all(map(frozenset.__contains__, here, alias)):
                    yield alias

    def _read_token(self, token: str) -> tuple[_Forms, ...]:
        words = []
        for piece in (token,) if token.isalpha() else _PIECE.findall(unlinked(token)):
            if piece[0] == "@":
                words += [_NOTHING, self._read_handle(piece[1:]), _NOTHING]
            elif piece[0] == "#":
                words += self._read_hashtag(piece[1:])
            else:
                words.append(self._read_word(piece.replace(".", "")))
        return _GAP if words == [_NOTHING] else tuple(words)

    def _read_handle(self, handle: str) -> _Forms:
        """Never a part of it, nor a community: @RaviBJP and @Hindu_Ravi are just people."""
        forms = self._read_word(handle)
        return frozenset(f for f in forms if self._politicians & self._named.get((f,), set()))

    def _read_hashtag(self, tag: str) -> list[_Forms]:
        parts = tag_parts([tag])
        if len(parts) > 1:
            if (whole := fold("".join(parts))) in self._vocabulary:
                return [frozenset([whole])]
            return [*map(self._read_word, parts)]
        word = parts[0] if parts else tag
        inside = (self._read_word(name) for name in self._inside_tag.findall(fold(word)))
        return [self._read_word(word) | {f"#{fold(word)}"} & self._vocabulary, *inside]

    def _read_word(self, written: str) -> _Forms:
        key = fold(written)
        forms = [f"={written}", key, *uninflected(key)]
        if key.endswith(_HONORIFICS):
            forms.append(key[:-2])
        if stems := self._stems.get(key[: self._shortest_stem]):
            forms += [f"{stem}*" for stem in stems if key.startswith(stem)]
        return frozenset(self._vocabulary.intersection(forms)) or _NOTHING
