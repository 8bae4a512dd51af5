"""From the outside world to posts."""
