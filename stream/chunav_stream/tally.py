"""The account of where every input row went."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self


@dataclass
class Tally:
    stored: int = 0
    duplicate: int = 0
    filtered: Counter[str] = field(default_factory=Counter)  # by reason
    rejected: int = 0
    edits: int = 0  # that replaced a stored post
    deletions: int = 0  # whether or not they matched a post

    @property
    def read(self) -> int:
        posts = self.stored + self.duplicate + self.filtered.total() + self.rejected
        return posts + self.edits + self.deletions

    def __iadd__(self, other: Self) -> Self:
        self.stored += other.stored
        self.duplicate += other.duplicate
        self.filtered += other.filtered
        self.rejected += other.rejected
        self.edits += other.edits
        self.deletions += other.deletions
        return self

    def __str__(self) -> str:
        reasons = ", ".join(f"{why} {count}" for why, count in sorted(self.filtered.items()))
        changes = {"edits": self.edits, "deletions": self.deletions}
        return (
            f"read {self.read}, stored {self.stored}, duplicate {self.duplicate}, "
            f"filtered {self.filtered.total()}{reasons and f' ({reasons})'}, "
            f"rejected {self.rejected}"
        ) + "".join(f", {name} {count}" for name, count in changes.items() if count)
