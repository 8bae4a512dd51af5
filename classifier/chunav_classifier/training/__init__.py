"""Training and evaluation. Needs the extra `[ensemble]`."""
