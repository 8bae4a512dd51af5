"""Posts coming in, changing and being erased, with their counts kept in step."""
