"""Raw texts to judgements."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from chunav_classifier.cleaning import clean, sentences, windows
from chunav_classifier.explanation import Explanation, explain
from chunav_classifier.heads import FAKE, HATE, IDENTITY, SEVERITY, TARGET, WIDTH, Floats
from chunav_classifier.panel import Panel
from chunav_core.language import detect_language
from chunav_core.verdict import SEVERITIES, TARGETS, Judgement

_BATCH = 4096  # windows at a time, which bounds memory
# Calm text can drown one hateful sentence in a window. But a long post has many sentences, each a
# chance of a false alarm, so one speaks for the post only with a score this high.
_CLEAR_SENTENCE = 0.8


class Classifier:
    """A loaded model. `version` changes with its weights and calibration."""

    def __init__(self, panel: Panel, version: str) -> None:
        self.panel = panel
        self.version = version
        self._covered = frozenset(panel.manifest.languages)

    def judge(self, texts: Sequence[str]) -> list[Judgement]:
        """One judgement for each text, in order. None depends on the other texts."""
        languages = [detect_language(text) for text in texts]
        scores, _ = self._worst_windows(texts, languages)
        return list(map(self._judgement, scores.tolist(), languages))

    def scores(self, texts: Sequence[str]) -> Floats:
        """The same scores as one array, with the columns of `heads`."""
        return self._worst_windows(texts, [detect_language(text) for text in texts])[0]

    def explain(self, text: str) -> Explanation:
        """Slow beside `judge`: it scores the text again without each of its words."""
        language = detect_language(text)
        _, [window] = self._worst_windows([text], [language])
        return explain(self.panel, text, window, language)

    def _worst_windows(
        self, texts: Sequence[str], languages: Sequence[str]
    ) -> tuple[Floats, list[str]]:
        """Each text's most hateful window, which speaks for all of it, and that window's scores."""
        cleaned = list(map(clean, texts))
        whole = list(map(windows, cleaned))
        by_text = [own + sentences(text) for own, text in zip(whole, cleaned, strict=True)]
        pieces = list(chain.from_iterable(by_text))
        spoken = [language for language, own in zip(languages, by_text, strict=True) for _ in own]
        scores = np.empty((len(pieces), WIDTH))
        for start in range(0, len(pieces), _BATCH):
            batch = slice(start, start + _BATCH)
            scores[batch] = self.panel.scores(pieces[batch], spoken[batch])
        least = [
            0 if piece in wide else _CLEAR_SENTENCE
            for wide, own in zip(map(set, whole), by_text, strict=True)
            for piece in own
        ]
        hate = np.where(scores[:, HATE.start] >= least, scores[:, HATE.start], -1).tolist()
        bounds = pairwise(np.cumsum([0, *map(len, by_text)]).tolist())
        worst = [max(range(*bound), key=hate.__getitem__) for bound in bounds]
        return scores[worst].round(6), [pieces[row] for row in worst]

    def _judgement(self, scores: list[float], language: str) -> Judgement:
        covered = language in self._covered
        hate = scores[HATE.start] >= 0.5 if covered else None
        targets = dict(zip(TARGETS, scores[TARGET.columns], strict=True))
        severities = dict(zip(SEVERITIES, scores[SEVERITY.columns], strict=True))
        return Judgement(
            language=language,
            hate=hate,
            hate_score=scores[HATE.start],
            identity_hate=hate and scores[IDENTITY.start] >= 0.5,
            identity_score=scores[IDENTITY.start],
            target=max(targets, key=targets.__getitem__) if hate else None,
            target_scores=targets,
            severity=max(severities, key=severities.__getitem__) if hate else None,
            severity_scores=severities,
            fake=scores[FAKE.start] >= 0.5 if covered else None,
            fake_score=scores[FAKE.start],
            model=self.version,
        )
