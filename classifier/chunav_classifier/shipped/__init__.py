"""The recipe of the two shipped models: `python -m chunav_classifier.shipped`."""
