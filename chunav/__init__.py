"""Chunav Watch: a streaming monitor of hate speech in Indian election posts."""
