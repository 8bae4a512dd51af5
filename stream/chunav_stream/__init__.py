"""The pipeline, its two runners, and topics."""
