"""The model that comes with wuku."""

import json
import shutil

import pytest

import wuku

NEWS = "鹰狮战斗机由瑞典萨博公司研制，1988年12月9日首飞，机长14.1米。"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_it_gives_what_the_readme_shows(run, repository, readme):
    lines = (repository / readme).read_text("utf-8").splitlines()
    shown = [line.strip() for line in lines if line.startswith('    ["鹰狮战斗机"')]
    assert run("wuku", "extract", "equipment", NEWS, "--triples").split() == shown


def test_it_is_the_default_until_there_is_a_model_folder(repository, tmp_path):
    bundled = wuku.load().path
    assert sum(file.stat().st_size for file in bundled.iterdir()) < 20e6
    for name in ("model", "equipment"):
        shutil.copytree(repository / "tests/stored/model-3", tmp_path / name)
    assert bundled not in (wuku.load().path, wuku.load("equipment").path)


def test_it_can_be_tuned(run, tmp_path):
    (document,) = wuku.load().extract(NEWS)
    (tmp_path / "fixed.jsonl").write_text(json.dumps(document.to_json()))
    run("train", "fit", "fixed.jsonl", "--start-from", "equipment", "-o", "tuned", "--tuning-epochs", 1)
    assert ("鹰狮战斗机", "国家", "瑞典") in wuku.load("tuned").extract(NEWS)[0].triples
    assert wuku.load("tuned").min_confidence == wuku.load("equipment").min_confidence != 0.5


def test_its_score_on_news(run, shared_data):
    scores = run("train", "evaluate", "equipment", shared_data / "documents/news-dev.jsonl", "--facts", "--json")
    assert json.loads(scores)["overall"]["f1"] > 0.7
