"""The dev rows on which the shipped votes are calibrated."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from chunav_classifier.cleaning import clean, windows
from chunav_classifier.heads import FAKE, HATE, IDENTITY, SEVERITY, TARGET
from chunav_classifier.shipped.corpus import labelled
from chunav_classifier.shipped.written import written
from chunav_classifier.training.calibration import Calibration
from chunav_classifier.training.examples import Examples
from chunav_core.language import detect_language

FALSE_ALARMS = {HATE.name: 0.06, FAKE.name: 0.06}
_BROAD = ("chunav", "fauxhate", "tanglish", "dravidiancodemix", "olid")
_IDENTITY = {"thar": 1300, "caste_tamil": 750, "dynahate": 600}


def reference(data: Path) -> Calibration:
    """Each head is calibrated on the sets whose own question it answers."""
    broad = [labelled(data, name, "dev").only(HATE, FAKE, TARGET, SEVERITY) for name in _BROAD]
    narrow = [written("dev", fillings=3)]
    for name, rows in _IDENTITY.items():
        dev = labelled(data, name, "dev")
        narrow.append(dev.take(np.random.default_rng(0).permutation(len(dev))[:rows]))
    examples = Examples.join(broad + [dev.only(IDENTITY) for dev in narrow])
    languages = [detect_language(text) for text in examples.texts]
    openings = [windows(clean(text))[0] for text in examples.texts]
    return Calibration(replace(examples, texts=openings), languages, FALSE_ALARMS)
