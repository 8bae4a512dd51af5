"""Posts, verdicts and campaigns; text, language and places. No I/O frameworks."""
