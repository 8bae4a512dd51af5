"""Incidents, and what is read to raise them."""
