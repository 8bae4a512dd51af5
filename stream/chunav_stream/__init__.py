"""The pipeline, its runners, topics and alerts."""
