"""One module to a page, each with a `draw(site)`."""
