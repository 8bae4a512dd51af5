"""What the system concludes about a post."""

from typing import Literal, get_args

import msgspec

Target = Literal["individual", "organization", "community", "other"]
Severity = Literal["low", "medium", "high"]
TARGETS: tuple[Target, ...] = get_args(Target)
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


class Judgement(msgspec.Struct, frozen=True, kw_only=True):
    """What a model says of a text. With its post's id and state, it is a verdict.

    In a language that the model does not cover, the scores stand and the three flags are None.
    `identity_hate` implies `hate`; `target` and `severity` are None unless `hate`.
    """

    language: str
    hate: bool | None
    hate_score: float
    identity_hate: bool | None
    identity_score: float
    target: Target | None
    target_scores: dict[Target, float]
    severity: Severity | None
    severity_scores: dict[Severity, float]
    fake: bool | None
    fake_score: float
    model: str
