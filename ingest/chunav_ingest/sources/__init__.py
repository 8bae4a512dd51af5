"""Live sources. `source` is their interface, and `follower` runs them."""
