"""`chunav init`."""

from pathlib import Path
from typing import Annotated

import typer

from chunav.options import CAMPAIGN_FILE
from chunav.terminal import say
from chunav_core.errors import ChunavError


def init(path: Annotated[Path, typer.Argument(help="Where to write it.")] = CAMPAIGN_FILE) -> None:
    """Write a commented campaign file to edit."""
    from chunav_core.campaign import default_campaign_text

    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(default_campaign_text())
    except OSError as error:
        raise ChunavError(f"cannot write {path}: {error.strerror}") from None
    say(f"Wrote {path}. Edit it, then: chunav watch, or chunav run FILE")
