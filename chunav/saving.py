"""Writing a file, whole or not at all."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO

from chunav_core.errors import ChunavError


@contextmanager
def saving(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes its place only once it is whole. "-" is standard output."""
    if str(path) == "-":
        yield sys.stdout.buffer
        return
    target = path.resolve()
    draft = target.parent / f".{os.getpid()}.{target.name[-50:]}.part"
    try:
        if path.exists() and not path.is_file():  # a pipe or device must not be replaced
            with path.open("wb") as stream:
                yield stream
            return
        with draft.open("xb") as stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield stream
        draft.replace(target)
    except OSError as error:
        raise ChunavError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """It replaces no other. On any failure, nothing of it is left."""
    try:
        file = path.open("xb")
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
