"""From texts to verdicts, and training."""
