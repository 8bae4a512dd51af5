"""The optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from chunav_core.errors import ChunavError


@contextmanager
def needs_extra(purpose: str) -> Iterator[None]:
    """Turn an import that fails inside the block into advice on what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ChunavError(
            f"{purpose} needs {error.name}; in the checkout, pip install '.[ensemble]'"
        ) from None
