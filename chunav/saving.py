"""Writing a file that replaces no other, unless asked to."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from chunav_core.errors import ChunavError


@contextmanager
def new_file(path: Path, *, afresh: bool = False) -> Iterator[BinaryIO]:
    """On any failure, nothing of it is left."""
    try:
        file = path.open("wb" if afresh else "xb")
        try:
            with file:
                yield file
        except BaseException:
            path.unlink()
            raise
    except FileExistsError:
        raise ChunavError(f"{path} exists; give --output a new name") from None
    except OSError as error:
        raise ChunavError(f"cannot write {path}: {error.strerror}") from None
