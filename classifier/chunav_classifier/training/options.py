"""What a user can ask of training."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from chunav_classifier.heads import HEADS
from chunav_core.errors import ChunavError

METHODS = (
    "ngrams", "naive-bayes", "decision-tree", "svm", "logistic-regression",
    "bilstm", "cnn-bilstm", "han-gru", "han-lstm",
)  # fmt: skip
PRESETS: dict[str, dict[str, Any]] = {
    "chunav": {
        "encoders": (
            "cardiffnlp/twitter-xlm-roberta-base",
            "Hate-speech-CNERG/hindi-abusive-MuRIL",
            "Hate-speech-CNERG/hindi-codemixed-abusive-MuRIL",
            "l3cube-pune/hate-roberta-hasoc-hindi",
        ),
        "vote": "hard",
    },
    "faux-hate": {"methods": ("cnn-bilstm",)},
    "tamil": {"methods": ("han-gru",), "focal_gamma": 2.0},
}


@dataclass(frozen=True)
class Options:
    """None leaves a setting to each method's own default."""

    methods: tuple[str, ...] = ()
    encoders: tuple[str, ...] = ()
    vote: str = "soft"
    heads: tuple[str, ...] = ()
    augment: str | None = None
    translators: tuple[str, ...] = ()
    masked_model: str = "FacebookAI/xlm-roberta-base"
    vectors: Path | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    focal_gamma: float = 0
    false_alarms: float | None = None
    seed: int = 0

    @classmethod
    def of(cls, preset: str | None = None, **given: Any) -> Self:
        """A preset's settings under those that are given and not None. Raises ChunavError."""
        chosen: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in given.items() if v is not None
        }
        options = cls(**(PRESETS[preset] if preset else {}) | chosen)
        _check("method", options.methods, METHODS)
        _check("head", options.heads, tuple(head.name for head in HEADS))
        translating = options.augment == "back-translate"
        if translating != bool(options.translators) or len(options.translators) % 2:
            raise ChunavError(
                "--augment back-translate goes with --translator, given in pairs: there and back"
            )
        if options.vectors and not any("lstm" in m or "han" in m for m in options.methods):
            raise ChunavError("--vectors is only for bilstm, cnn-bilstm, han-gru and han-lstm")
        return (
            options
            if options.encoders or options.methods
            else replace(options, methods=METHODS[:1])
        )


def _check(what: str, given: tuple[str, ...], allowed: tuple[str, ...]) -> None:
    for name in given:
        if name not in allowed:
            raise ChunavError(f"no {what} {name!r}; choose from {', '.join(allowed)}")
