import csv
import json

import pytest

from tests.support.labelled import labelled_rows

pytest.importorskip("torch")


@pytest.fixture(autouse=True)
def labels_file(tmp_path):
    with (tmp_path / "labels.csv").open("w", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerows([["Labels, week 1"], ["Tweet", "Hate", "Target"]])
        for text, labels in labelled_rows(150):
            writer.writerow([text, ["Non-Hate", "Hate"][labels["hate"]], labels["target"] or "N/A"])
        writer.writerow(["nobody labelled this one", "", ""])


def jsonl(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_model_is_cross_validated_trained_evaluated_and_used(chunav, tmp_path):
    done = chunav("train", "labels.csv", "--folds", 2, "--format", "jsonl")
    assert "line 153: rejected: no label" in done.stderr
    hate = {row["split"]: row for row in jsonl(done) if row["head"] == "hate"}
    assert list(hate) == ["fold 1", "fold 2", "all", "validation"]
    assert hate["fold 1"]["rows"] + hate["fold 2"]["rows"] == hate["all"]["rows"] == 150
    assert hate["all"]["f1"] > 0.9
    assert {p.name for p in (tmp_path / "model").iterdir()} == {"model.json", "ngrams.safetensors"}

    table = chunav("evaluate", "labels.csv", "--model", "model").stdout
    assert table.startswith("language  head    rows  accuracy")
    assert "target: label \\ answer" in table

    verdicts = jsonl(chunav("classify", "labels.csv", "--model", "model", "--format", "jsonl"))
    assert [verdict["hate"] for verdict in verdicts[:5]] == [False, False, False, True, True]
    assert "already holds a model" in chunav.fails("train", "labels.csv")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("text,mood\nvote,good\n", [], "no hate column"),
        ("text,hate\nvote,0\nrally,maybe\n", [], "line 3: 'maybe' is no hate label"),
        ("text,hate\nvote,0\nrally,0\n", [], "two classes"),
        ("text,hate\nvote,0\nrally,1\n", [], "30 different labelled texts, not 2"),
        ("text,hate\n", [], "no row has both"),
        ("", ["--method", "magic"], "no method 'magic'"),
        ("", ["--augment", "back-translate"], "--translator"),
    ],
)
def test_what_cannot_be_trained_is_refused_in_one_line(chunav, tmp_path, content, options, cause):
    (tmp_path / "bad.csv").write_text(content)
    assert cause in chunav.fails("train", "bad.csv", *options)
    assert not (tmp_path / "model").exists()
