"""Who may sign in, and tokens for the API."""
