import json

import pytest
from hypothesis import given, settings
from safetensors.numpy import load_file, save_file

from chunav_classifier import load_model
from chunav_classifier.loading import SHIPPED_FOLDER
from chunav_classifier.members import save_member
from chunav_core.errors import ChunavError
from tests.classifier.test_loading import folder  # noqa: F401 (a fixture)
from tests.support.fuzz import RANDOM, altered


@settings(max_examples=25)
@given(RANDOM)
def test_a_damaged_manifest_is_refused_at_once_or_judges(folder, random):  # noqa: F811
    manifest = json.loads((SHIPPED_FOLDER / "light.json").read_text())
    (folder / "model.json").write_text(
        json.dumps(altered(manifest, random, [[], {}, 0, "a", None]))
    )
    try:
        model = load_model(str(folder))
    except ChunavError as error:
        assert str(folder) in str(error)
    else:
        assert all(0 <= one.hate_score <= 1 for one in model.judge(["Vote today", "वोट करें"]))


@pytest.mark.parametrize(
    "save",
    [
        lambda path, tensors: save_file(tensors, path),
        lambda path, tensors: save_member(path, "forest", tensors),
        lambda path, tensors: save_member(path, "ngrams", tensors | {"bias": tensors["bias"][:2]}),
    ],
)
def test_another_programs_weights_are_refused(folder, save):  # noqa: F811
    save(folder / "ngrams.safetensors", load_file(folder / "ngrams.safetensors"))
    with pytest.raises(ChunavError, match="cannot load the model"):
        load_model(str(folder))
