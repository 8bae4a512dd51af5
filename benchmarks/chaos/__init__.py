"""A Kafka deployment under faults, checked against an undisturbed run. See docs/faults.md."""
