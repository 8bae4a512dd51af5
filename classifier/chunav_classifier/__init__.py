"""Texts to verdicts, and the training of the models behind them."""

from chunav_classifier.classifier import Classifier
from chunav_classifier.explanation import Explanation
from chunav_classifier.loading import load_model

__all__ = ["Classifier", "Explanation", "load_model"]
