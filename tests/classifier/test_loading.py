import json
import shutil
import subprocess
import sys

import pytest
from safetensors.numpy import load_file

from chunav_classifier import load_model
from chunav_classifier.loading import SHIPPED_FOLDER
from chunav_classifier.members import save_member
from chunav_core.errors import ChunavError


@pytest.fixture
def folder(tmp_path):
    shutil.copy(SHIPPED_FOLDER / "light.json", tmp_path / "model.json")
    for file in [*SHIPPED_FOLDER.glob("ngrams*"), SHIPPED_FOLDER / "reader.safetensors"]:
        shutil.copy(file, tmp_path)
    return tmp_path


def test_the_version_follows_the_weights(folder):
    assert load_model(str(folder)).version == load_model("light").version
    tensors = load_file(folder / "ngrams.safetensors")
    save_member(folder / "ngrams.safetensors", "ngrams", tensors | {"bias": tensors["bias"] + 1})
    assert load_model(str(folder)).version != load_model("light").version


def test_a_missing_model_is_named():
    with pytest.raises(ChunavError, match="no model 'heavy'"):
        load_model("heavy")


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ChunavError, match=r"format version 99.*upgrade"):
        load_model(str(folder))


@pytest.mark.parametrize("name", ["model.json", "ngrams.safetensors"])
def test_a_cut_file_is_reported(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:300])
    with pytest.raises(ChunavError, match="cannot load the model"):
        load_model(str(folder))


def test_without_torch_light_works_and_ensemble_says_what_to_install():
    program = """
import sys
sys.modules.update(torch=None, sklearn=None, transformers=None, peft=None, onnxruntime=None)
from chunav_classifier import load_model
print(load_model("light").judge(["Polling starts at seven"])[0].hate)
load_model("ensemble")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "False\n"
    assert done.stderr.endswith("pip install '.[ensemble]'\n")


def test_the_weights_fit_their_budget_and_run_no_code():
    files = list(SHIPPED_FOLDER.iterdir())
    assert sum(file.stat().st_size for file in files) < 45e6
    assert {file.suffix for file in files} == {".json", ".safetensors"}
