"""What a person says of a post."""

from typing import Any

import msgspec

from chunav_core.verdict import Severity, Target


class Labels(msgspec.Struct, frozen=True):
    """None means not said. `hate` is None when the reader could not tell."""

    hate: bool | None
    identity_hate: bool | None = None
    target: Target | None = None
    severity: Severity | None = None
    fake: bool | None = None

    def __post_init__(self) -> None:
        if not self.hate and (self.identity_hate or self.target or self.severity):
            raise ValueError("only hate has a target or a severity, or can be identity hate")

    @classmethod
    def of(cls, verdict: Any) -> "Labels":
        """The labels of anything that has such attributes."""
        return msgspec.convert(verdict, cls, from_attributes=True)

    def agrees_with(self, other: "Labels") -> bool:
        """On everything that this one says."""
        pairs = zip(msgspec.structs.astuple(self), msgspec.structs.astuple(other), strict=True)
        return all(mine in (None, theirs) for mine, theirs in pairs)

    def __str__(self) -> str:
        if self.hate is None:
            return "undecided"
        parts = (
            "identity hate" if self.identity_hate else "hate" if self.hate else "not hate",
            self.target and f"target: {self.target}",
            self.severity and f"severity: {self.severity}",
            self.fake and "resembles a fake narrative",
        )
        return ", ".join(part for part in parts if isinstance(part, str))


ANSWERS = {
    "Not hate": Labels(hate=False, identity_hate=False),
    "Hate, not identity": Labels(hate=True, identity_hate=False),
    "Identity hate": Labels(hate=True, identity_hate=True),
}
