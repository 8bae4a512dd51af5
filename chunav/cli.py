"""The `chunav` command."""

import gc
import logging
import sys
from io import TextIOWrapper
from typing import Annotated, cast

import typer

from chunav.commands import alerts, audit, dead_letters, evidence, review, telegram, token, user
from chunav.commands.api import api
from chunav.commands.brief import brief
from chunav.commands.classify import classify
from chunav.commands.dashboard import dashboard
from chunav.commands.demo import demo
from chunav.commands.doctor import doctor
from chunav.commands.evaluate import evaluate
from chunav.commands.export import export
from chunav.commands.ingest import ingest
from chunav.commands.init import init
from chunav.commands.migrate import migrate
from chunav.commands.purge import purge
from chunav.commands.query import query
from chunav.commands.reclassify import reclassify
from chunav.commands.rewind import rewind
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
_WATCHING = (demo, init, watch, run, classify)
_ASKING = (query, topics, export, brief, train, evaluate)
_DEPLOYING = (ingest, worker, dashboard, api, migrate, purge)
_OPERATING = (doctor, reclassify, rewind)
for command in (*_WATCHING, *_ASKING, *_DEPLOYING, *_OPERATING):
    app.command()(command)
for group in (alerts, review, audit, evidence, dead_letters, user, token, telegram):
    app.add_typer(group.app, name=group.__name__.rpartition(".")[2].replace("_", "-"))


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
    gc.set_threshold(50_000)  # at the default of 700, collecting takes a tenth of a run
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s", level=logging.WARNING)
    logging.getLogger("gensim").setLevel(logging.ERROR)
    # Its failures reach us as exceptions.
    logging.getLogger("kafka").propagate = False
    try:
        app(prog_name="chunav")
    except ChunavError as error:
        say(f"chunav: {error}")
        sys.exit(1)
