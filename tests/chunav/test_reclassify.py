import json
import shutil
import signal
from contextlib import closing

import pytest

from chunav_classifier import load_model
from chunav_classifier.loading import SHIPPED_FOLDER
from chunav_core.campaign import load_campaign
from chunav_store.database import Database
from chunav_stream.pipeline import Pipeline
from tests.support.contents import contents
from tests.support.platforms import write_campaign
from tests.support.posts import post
from tests.support.processes import patched
from tests.support.reviews import delete

TEXTS = ("BJP and Congress rally in Bihar", "पटना में आज मतदान", "சென்னையில் இன்று வாக்குப்பதிவு")
POSTS = [post(n, f"{TEXTS[n % 3]} {n}", minutes=40 * n) for n in range(60)]
# With the third batch's verdicts written, and its counts not yet.
KILLED = """
import os, signal
from chunav_store.writing import verdicts
steps = [verdicts.recount] * 2 + [lambda *_: os.kill(os.getpid(), signal.SIGKILL)]
verdicts.recount = lambda *changes: steps.pop(0)(*changes)
"""


@pytest.fixture
def harsh(tmp_path):
    """`light`, but flagging every post, and with no Tamil."""
    manifest = json.loads((SHIPPED_FOLDER / "light.json").read_text())
    manifest["languages"].remove("ta")
    del manifest["stages"]
    for biases in manifest["blend"]["biases"].values():
        biases[0] += 50
    (folder := tmp_path / "harsh").mkdir()
    (folder / "model.json").write_text(json.dumps(manifest))
    for seat in manifest["seats"]:
        shutil.copy(SHIPPED_FOLDER / f"{seat['name']}.safetensors", folder)
    return str(folder)


def run(database, model, posts):
    Pipeline(database, load_campaign(), load_model(model), keep_all=True).process(posts)


def test_killed_and_run_again_it_equals_a_fresh_run(
    chunav, database, database_url, harsh, tmp_path
):
    write_campaign(tmp_path)
    campaign = tmp_path / "campaign.toml"
    campaign.write_text(campaign.read_text().replace("[batch]", "[batch]\nsize = 10"))
    run(database, harsh, POSTS)
    delete(database, 0)
    killed = chunav.start("reclassify", "--yes", "--db", database_url, command=patched(KILLED))
    assert killed.wait(600) == -signal.SIGKILL
    said = chunav("reclassify", "--yes", "--db", database_url).stderr
    assert "keep their old verdicts: 1 posts" in said and "reclassified 39," in said
    with closing(Database(f"sqlite:///{tmp_path}/fresh.db")) as fresh:
        run(fresh, harsh, POSTS[:1])
        run(fresh, "light", POSTS)
        delete(fresh, 0)
        assert contents(database) == contents(fresh)
