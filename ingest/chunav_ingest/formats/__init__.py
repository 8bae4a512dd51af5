"""The exports that are recognised, and where each keeps the parts of a post."""
