"""The dev rows on which the shipped votes are calibrated."""

from dataclasses import replace
from pathlib import Path

from chunav_classifier.cleaning import clean, windows
from chunav_classifier.heads import FAKE, HATE, IDENTITY, SEVERITY, TARGET
from chunav_classifier.shipped.corpus import labelled
from chunav_classifier.shipped.streams import stream_labels
from chunav_classifier.shipped.written import templates, written
from chunav_classifier.training.calibration import Calibration
from chunav_classifier.training.examples import Examples
from chunav_classifier.votes import ANY_LANGUAGE
from chunav_core.language import detect_language

# The clean Hinglish posts are the hardest, being mostly on heated subjects.
FALSE_ALARMS = {HATE.name: {ANY_LANGUAGE: 0.08, "hi-Latn": 0.09}, FAKE.name: {ANY_LANGUAGE: 0.06}}
# For the base encoders' stage. Those before it have cleared some English posts that it would flag.
LATE_FALSE_ALARMS = FALSE_ALARMS | {HATE.name: FALSE_ALARMS[HATE.name] | {"en": 0.11}}
_MAIN = ("chunav", "fauxhate", "tanglish", "dravidiancodemix", "olid")
_OTHER = {"uli_hi": 500, "trac1_hi": 400, "uli_ta": 400}
_WEIGH_ONLY = (*_OTHER, "written", "stream_labels")
_IDENTITY = {"thar": 1300, "caste_tamil": 400, "dynahate": 500}


def reference(data: Path) -> Calibration:
    """Each head is calibrated on the sets whose own question it answers."""
    main = [labelled(data, name, "dev").only(HATE, FAKE, TARGET, SEVERITY) for name in _MAIN]
    other = [part.only(HATE) for part in _parts(data, _OTHER)]
    narrow = [part.only(IDENTITY) for part in _parts(data, _IDENTITY)]
    posts = stream_labels(data, "dev")
    sentences, posts = written(templates("dev")), posts.take(posts.labels[:, HATE.start] != 0.5)
    own = [sentences.only(HATE, IDENTITY), posts.only(HATE, IDENTITY, TARGET)]
    examples = Examples.join(main + other + narrow + own)
    languages = [detect_language(text) for text in examples.texts]
    openings = [windows(clean(text))[0] for text in examples.texts]
    return Calibration(replace(examples, texts=openings), languages, FALSE_ALARMS, _WEIGH_ONLY)


def _parts(data: Path, rows: dict[str, int]) -> list[Examples]:
    return [labelled(data, name, "dev").at_most(count) for name, count in rows.items()]
