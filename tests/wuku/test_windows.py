"""Conditions that Windows brings about, forced on any system."""

import io
import os
import pickle
import sys
from pathlib import Path

import pytest

import wuku
import wuku.commands
from wuku.errors import InputError
from wuku.io.files import write_file, write_folder
from wuku.io.guard import OutputGuard
from wuku.io.inputs import input_path

SENTENCE = "运-20由中国研制，2013年首飞。"


def test_the_null_device_needs_no_folder(monkeypatch):
    """It resolves to a root, beside which nothing can lie."""
    monkeypatch.setattr(Path, "resolve", lambda _: Path("/"))
    with OutputGuard("wuku extract", Path(os.devnull), False), write_file(Path(os.devnull)) as file:
        assert file.write("事实") == 2


def test_an_output_that_is_open_elsewhere_is_named_and_kept(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    (path := tmp_path / "facts.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match=r"facts\.csv.*close it"), write_file(path) as file:
        file.write("new")
    assert {item.name: item.read_text() for item in tmp_path.iterdir()} == {"facts.csv": "old"}


def test_a_folder_behind_a_junction_is_not_emptied(tmp_path, monkeypatch):
    for name in ("mine", "out"):
        (tmp_path / name).mkdir()
    (tmp_path / "mine/notes").write_text("mine")
    (tmp_path / "out/logs").symlink_to(tmp_path / "mine")
    monkeypatch.setattr(Path, "is_symlink", lambda _: False)
    with write_folder(tmp_path / "out", stale=["logs"]) as draft:
        (draft / "model").write_text("new")
    assert (tmp_path / "mine/notes").read_text() == "mine"


def test_a_mistyped_path_with_backslashes_is_not_read_as_a_sentence():
    with pytest.raises(InputError, match="does not exist"):
        input_path(r"D:\报告\新 闻")
    assert input_path("最大速度900公里/小时") is None


def test_a_pipe_gets_utf8_and_lf_where_the_default_is_gbk_and_crlf(monkeypatch):
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "gbk", newline="\r\n"))
    wuku.commands.main(["extract", "equipment", SENTENCE, "--triples"], standalone_mode=False)
    assert '["运-20","国家","中国"]\n'.encode() in pipe.buffer.getvalue()


def test_an_extractor_reaches_a_spawned_worker_as_its_folder():
    sent = pickle.dumps(extractor := wuku.load("equipment"))
    assert len(sent) < 1000
    assert pickle.loads(sent).extract(SENTENCE)[0].triples == extractor.extract(SENTENCE)[0].triples != []
