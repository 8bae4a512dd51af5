"""Where a command puts its rejected rows."""

from itertools import chain, count
from pathlib import Path

from chunav.terminal import say
from chunav_core.errors import ChunavError
from chunav_ingest.rejects import RejectsFile

NAME = "rejected-rows"


class Rejects(RejectsFile):
    """In `path`, or else a new file in the current folder. The first few go to the terminal too."""

    def __init__(self, path: Path | None = None) -> None:
        if path and path.exists():
            raise ChunavError(f"{path} exists; give --rejects a new name")
        super().__init__(lambda: path or _unused_name(), say)


def _unused_name() -> Path:
    names = (Path(f"{NAME}{ending}.csv") for ending in chain([""], map("-{}".format, count(2))))
    return next(one for one in names if not (one.exists() or one.is_symlink()))
