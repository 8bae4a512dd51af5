"""The `chunav` command."""

import logging
import sys
from typing import Annotated

import typer

from chunav.commands import alerts, telegram
from chunav.commands.classify import classify
from chunav.commands.dashboard import dashboard
from chunav.commands.demo import demo
from chunav.commands.evaluate import evaluate
from chunav.commands.ingest import ingest
from chunav.commands.init import init
from chunav.commands.migrate import migrate
from chunav.commands.query import query
from chunav.commands.run import run
from chunav.commands.topics import topics
from chunav.commands.train import train
from chunav.commands.watch import watch
from chunav.commands.worker import worker
from chunav.terminal import say
from chunav_core.errors import ChunavError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
_ON_A_LAPTOP = (demo, init, watch, run, classify, query, topics, train, evaluate)
_IN_A_DEPLOYMENT = (ingest, worker, dashboard, migrate)
for command in (*_ON_A_LAPTOP, *_IN_A_DEPLOYMENT):
    app.command()(command)
app.add_typer(alerts.app, name="alerts")
app.add_typer(telegram.app, name="telegram")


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
    # Its failures reach us as exceptions.
    logging.getLogger("kafka").propagate = False
    try:
        app(prog_name="chunav")
    except ChunavError as error:
        say(f"chunav: {error}")
        sys.exit(1)
