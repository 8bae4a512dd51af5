"""The schema, its migrations and every query."""
