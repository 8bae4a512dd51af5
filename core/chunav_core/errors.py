"""The one error that users are meant to see."""


class ChunavError(Exception):
    """A problem that the user can mend. Its message is one line that names the cause."""
