"""Finding whole words and phrases in a post."""

from collections.abc import Callable, Iterable

import regex
from ahocorasick import Automaton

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
        self._finder = Automaton()
        for position, phrase in enumerate(phrases):
            line = spell(WORD.findall(normalise(phrase)))
            needle = line[:-1] if phrase.rstrip().endswith("*") else line
            if not line.isspace() and needle not in self._finder:
                self._finder.add_word(needle, (position, phrase))
        self._finder.make_automaton()

    def found_in(self, line: str) -> list[str]:
        """The phrases that a line has, as they were given and in that order."""
        found = {entry for _, entry in self._finder.iter(line)} if self._finder else ()
        return [phrase for _, phrase in sorted(found)]
