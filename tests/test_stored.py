"""What earlier releases stored still opens, and gives what it gave then.

Each file in stored/ was written, from made-up entries, by the first commit with its format version. Never make one
again; add one for each new version.
"""

import json
import shutil
from pathlib import Path

import pytest

import wuku
from train.datasets import read_dataset
from wuku.table import load_table
from wuku.table.manifest import FORMATS

STORED = Path(__file__).with_name("stored")
MODELS = sorted(path.parent.name for path in STORED.glob("model-*/model.json"))


def test_each_format_version_has_a_fixture():
    for name, newest in FORMATS.items():
        versions = {json.loads(path.read_text("utf-8"))["format"] for path in STORED.glob(f"*/{name}")}
        assert versions == set(range(1, newest + 1))


@pytest.mark.parametrize(("device", "tolerance"), [("cpu", 0.001), (None, 0.05)])
@pytest.mark.parametrize("name", MODELS)
def test_a_stored_model_gives_its_spans(name, device, tolerance):
    expected = json.loads((STORED / f"{name}.expected.json").read_text("utf-8"))
    found = wuku.load(STORED / name, device).extract(expected["text"])[0].to_json()["spans"]
    for span, stored in zip(found, expected["spans"], strict=True):
        if "thing" not in stored:  # before format 3, things had no numbers
            span.pop("thing", None)
        assert span.pop("links", []) == [pytest.approx(link, abs=tolerance) for link in stored.pop("links", [])]
        assert span == pytest.approx(stored, abs=tolerance)


def test_a_model_of_format_1_can_be_tuned(run, tmp_path):
    run("train", "fit", STORED / "dataset-1", "--start-from", STORED / "model-1", "-o", tmp_path / "m")
    assert ("歼-41战斗机", "国家", "中国") in wuku.load(tmp_path / "m").extract("歼-41战斗机由中国研制。")[0].triples


def labelled(document):
    return document.id, document.text, [(span.start, span.end, span.label) for span in document.spans], document.doubts


def test_a_dataset_of_format_2_gives_titles_things_and_links():
    document = read_dataset(STORED / "dataset-2").train[0]
    assert (document.title, document.text.count("\n")) == ("云杉-20战斗机", 1)
    assert [(span.text, span.thing, [link[:2] for link in span.links]) for span in document.spans] == [
        ("云杉-20战斗机", 0, []),
        ("中国", 0, []),
        ("云杉-20", 0, []),
        ("霹雳-77导弹", 1, [("搭载", 0)]),
    ]


def test_stored_entries_and_table_give_the_stored_dataset(run, tmp_path):
    table = ["--table", STORED / "table-1", "--held-out", 0]
    run("annotate", "build-dataset", STORED / "entries-1.jsonl", "-o", tmp_path / "d", *table)
    stored, built = read_dataset(STORED / "dataset-1"), read_dataset(tmp_path / "d")
    assert stored.sizes()["train"] == (12, 324, 48)
    assert [labelled(document) for document in stored.train] == [labelled(document) for document in built.train]
    assert stored.labels == [row.name for row in load_table(STORED / "table-1").attributes]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"format": 99}, "newer wuku"),
        ({"network": None}, "model.json: is damaged"),
        ({"labels": ["实体"]}, "model.json: is damaged"),
        ({"labels": ["a", "b", "c", "d"]}, "model.json: is damaged"),
        ({"window": 0}, "model.json: is damaged"),
        ({"special_tokens": {}}, "model.json: is damaged"),
    ],
)
def test_a_damaged_manifest_is_named(run, tmp_path, change, problem):
    manifest = shutil.copytree(STORED / "model-1", tmp_path / "m") / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text("utf-8")) | change))
    assert problem in run("wuku", "extract", tmp_path / "m", "中国研制。", fails=True)
