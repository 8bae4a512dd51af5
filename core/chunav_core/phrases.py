"""Finding whole words and phrases in a post."""

from collections.abc import Callable, Iterable, Iterator

import regex

from chunav_core.text import WORD, normalise

_PART = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|[\p{Lo}\p{M}]+")


def spaced(words: Iterable[str]) -> str:
    """A line in lower case, in which every word has a space on each side."""
    return f" {' '.join(words).casefold()} "


def tag_parts(tags: Iterable[str]) -> list[str]:
    """The words in hashtags or handles: "BJP4UttarPradesh" has BJP, Uttar and Pradesh."""
    return _PART.findall(" ".join(tags))


class Phrases:
    """A final `*` allows any ending. `spell` makes a phrase's words into a `spaced` line."""

    def __init__(
        self, phrases: Iterable[str], spell: Callable[[Iterable[str]], str] = spaced
    ) -> None:
        self._phrases: dict[str, str] = {}
        for phrase in phrases:
            line = spell(WORD.findall(normalise(phrase)))
            if not line.isspace():
                is_open = phrase.rstrip().endswith("*")
                self._phrases.setdefault(line[:-1] if is_open else line, phrase)

    def found_in(self, line: str) -> Iterator[str]:
        """The phrases that a line has, as they were given and in that order."""
        return map(self._phrases.__getitem__, filter(line.__contains__, self._phrases))
