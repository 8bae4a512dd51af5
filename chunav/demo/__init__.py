"""An invented election, for trying Chunav Watch without accounts or data."""
