"""The `chunav` command."""

import logging
import sys
from typing import Annotated

import typer

from chunav.commands.classify import classify
from chunav.commands.dashboard import dashboard
from chunav.commands.demo import demo
from chunav.commands.ingest import ingest
from chunav.commands.init import init
from chunav.commands.migrate import migrate
from chunav.commands.query import query
from chunav.commands.run import run
from chunav.commands.worker import worker
from chunav.terminal import say
from chunav_core.errors import ChunavError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (demo, init, run, classify, query, dashboard, ingest, worker, migrate):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("chunav-watch"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Monitor hate speech in Indian election posts."""


def main() -> None:
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s", level=logging.WARNING)
    logging.getLogger("gensim").setLevel(logging.ERROR)
    logging.getLogger("kafka").setLevel(logging.CRITICAL)  # its failures reach us as exceptions
    try:
        app(prog_name="chunav")
    except ChunavError as error:
        say(f"chunav: {error}")
        sys.exit(1)
