"""Rules that the whole tree keeps."""

import ast
import tomllib

import pytest
import typer

from chunav.cli import app
from chunav_core.campaign import default_campaign_text
from chunav_ingest.broker_settings import BrokerSettings
from tests.support.processes import ROOT

LAYERS = [["core"], ["store"], ["ingest", "classifier"], ["stream", "dashboard"]]


@pytest.mark.parametrize(("level", "part"), [(n, p) for n, ps in enumerate(LAYERS) for p in ps])
def test_a_part_imports_only_from_the_layers_under_it(level, part):
    allowed = {f"chunav_{name}" for layer in (*LAYERS[:level], [part]) for name in layer}
    for path in (ROOT / part).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                package = (getattr(node, "module", None) or node.names[0].name).split(".")[0]
                assert package in allowed or not package.startswith("chunav"), path


def _spellings(command, name):
    yield name
    yield from (o for p in command.params for o in p.opts if o.startswith("--"))
    for subname, subcommand in getattr(command, "commands", {}).items():
        yield from _spellings(subcommand, f"{name} {subname}")


def _keys(table):
    for key, value in table.items():
        yield from _keys(value) if isinstance(value, dict) else [f"{key}`"]


def test_every_command_option_and_setting_is_documented():
    docs = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    names = [
        *_spellings(typer.main.get_command(app), "chunav"),
        *_keys(tomllib.loads(default_campaign_text())),
        *BrokerSettings.__struct_encode_fields__,
    ]
    assert sorted({name for name in names if name not in docs}) == []
